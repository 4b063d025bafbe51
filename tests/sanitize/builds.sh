# Sourced by the suites that need an instrumented build, with $root set.
# shellcheck shell=bash disable=SC2034,SC2154

# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"

# The tests and the fuzzers share this build.
address_build=$root/build-address
address_flags="-O1 -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
thread_build=$root/build-thread
thread_flags="-O0 -fsanitize=thread"

export ASAN_SYMBOLIZER_PATH=/usr/bin/llvm-symbolizer-19 TSAN_SYMBOLIZER_PATH=/usr/bin/llvm-symbolizer-19
# The program's own statuses are 0, 1 and 2, so no test takes an abort for a result.
export ASAN_OPTIONS=abort_on_error=1:detect_stack_use_after_return=0 UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1
export TSAN_OPTIONS=abort_on_error=1:halt_on_error=1

need_sanitizers() {
  need_build_tools
  debian_install clang-19 lld-19 llvm-19 libclang-rt-19-dev || has clang++-19 ||
    fail "this needs Debian's clang-19, lld-19, llvm-19 and libclang-rt-19-dev"
}

# instrumented_build FOLDER FLAGS TARGET...
instrumented_build() {
  local folder=$1 flags="$2 -gline-tables-only -fdebug-compilation-dir=."
  need_sanitizers
  # The precompiled header lies outside the clone, so that every clone's objects are the same to ccache.
  local header
  header=$cache/precompiled/$(cat "$root/tests/sanitize/common.hpp" - <<<"$flags" | cksum | cut -d' ' -f1).hpp
  mkdir -p "${header%/*}"
  [[ -f $header ]] || cp "$root/tests/sanitize/common.hpp" "$header"
  # shellcheck disable=SC2086
  (cd "${header%/*}" && { clang++-19 -std=gnu++20 $flags -include-pch "$header.pch" -fsyntax-only -xc++ /dev/null 2>/dev/null ||
    clang++-19 -std=gnu++20 $flags -fpch-instantiate-templates -Xclang -fno-pch-timestamp "$header" -o "$header.pch"; })
  cmake -S "$root" -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None -DMERGELINT_FUZZERS=ON \
    -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_FLAGS="$flags" -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld-19 \
    -DCMAKE_CXX_COMPILER_LAUNCHER="$root/tests/sanitize/compile;$header.pch" >&2
  cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "${@:3}" >&2
}
