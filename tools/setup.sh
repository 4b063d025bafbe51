# Sourced by ./dev, with $root set. Each need_ function installs what is missing, and writes only to standard error.
# shellcheck shell=bash disable=SC2034,SC2154

cache=${XDG_CACHE_HOME:-$HOME/.cache}/mergelint

debian_build_packages=(
  g++ cmake ninja-build ccache git python3 antlr4 catch2 libabsl-dev libantlr4-runtime-dev libcli11-dev libfmt-dev
  libre2-dev libtomlplusplus-dev libutf8proc-dev libutfcpp-dev libyaml-dev libz3-dev nettle-dev nlohmann-json3-dev
  tzdata
)

has() { command -v "$1" >/dev/null; }

fail() {
  echo "dev: $*" >&2
  exit 2
}

allows() { [[ ${MERGELINT_SETUP:-$1} == "$1" ]]; }

# Warnings are errors only where we know that there are none.
has_known_compiler() { [[ $("${CXX:-c++}" --version 2>&1) == *"(Debian 12."* ]]; }

# Returns 1 where Debian's packages cannot be had.
debian_install() {
  allows debian && has apt-get || return 1
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || return 1
    as_root=(sudo)
  fi
  echo "dev: installing ${missing[*]}" >&2
  # One list that cannot be fetched fails the update, though the packages may well be in another.
  "${as_root[@]}" apt-get update -qq >&2 </dev/null || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" \
    >&2 </dev/null
}

# Sets $conda_prefix to an environment that has the packages. Returns 1 where conda-forge cannot be had.
conda_install() {
  [[ ${MERGELINT_SETUP:-} != none ]] || return 1
  local tool
  conda_prefix=$cache/conda-$(cksum <<<"$*" | cut -d' ' -f1)
  [[ -f $conda_prefix/.complete ]] && return
  tool=$(type -P micromamba || type -P mamba || type -P conda) || return 1
  echo "dev: installing $* from conda-forge into $conda_prefix" >&2
  rm -rf "$conda_prefix"
  "$tool" create --yes --quiet --prefix "$conda_prefix" --override-channels --channel conda-forge "$@" >&2 </dev/null &&
    touch "$conda_prefix/.complete"
}

# The packages' own scripts choose the compiler and its flags.
conda_activate() {
  local script
  export CONDA_PREFIX=$conda_prefix PATH=$conda_prefix/bin:$PATH CMAKE_PREFIX_PATH=$conda_prefix
  set +eu
  for script in "$conda_prefix"/etc/conda/activate.d/*.sh; do
    # shellcheck disable=SC1090
    source "$script" >&2
  done
  set -eu
}

conda_build_tools() {
  # shellcheck disable=SC2046
  allows conda && conda_install $(sed -n '/^dependencies:/,$ s/^  - //p' "$root/environment.yml") && conda_activate
}

need_build_tools() {
  [[ -z ${build_tools_ready:-} && ${MERGELINT_SETUP:-} != none ]] || return 0
  build_tools_ready=1
  # Debian's relatives have the same packages, but in some the ANTLR tool does not fit the runtime.
  if grep -qsx ID=debian /etc/os-release; then
    debian_install "${debian_build_packages[@]}" || conda_build_tools
  else
    conda_build_tools || debian_install "${debian_build_packages[@]}"
  fi && return
  fail "cannot install what the build needs. Do one of these, and run this again:
  - on Debian 12 or later: sudo apt-get install ${debian_build_packages[*]}
  - anywhere: put micromamba, mamba or conda on the PATH, for conda-forge's packages
  - install the libraries of environment.yml yourself, and set MERGELINT_SETUP=none"
}

# Sets $clang_format and $clang_tidy. Both are of version 19, since each version formats and warns in its own way.
need_clang_tools() {
  clang_format=clang-format-19 clang_tidy=clang-tidy-19
  if has $clang_format && has $clang_tidy; then return; fi
  debian_install clang-format-19 clang-tidy-19 && return
  conda_install clang-tools=19 clang=19 || fail "cannot install clang-format 19 and clang-tidy 19 from Debian or conda-forge"
  clang_format=$conda_prefix/bin/clang-format clang_tidy=$conda_prefix/bin/clang-tidy
}

# Sets $ruff and $mypy. Debian 12 has no ruff.
need_python_tools() {
  ruff=ruff mypy=mypy
  if conda_install ruff=0.16 mypy=2; then
    ruff=$conda_prefix/bin/ruff mypy=$conda_prefix/bin/mypy
  elif ! has ruff || ! has mypy; then
    fail "cannot install ruff and mypy: put them on the PATH, or else micromamba, mamba or conda"
  fi
}

# Sets $actionlint.
need_actionlint() {
  actionlint=actionlint
  has actionlint && return
  conda_install actionlint || fail "cannot install actionlint: put it on the PATH, or else micromamba, mamba or conda"
  actionlint=$conda_prefix/bin/actionlint
}
