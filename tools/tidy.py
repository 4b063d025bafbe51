"""Runs clang-tidy on each translation unit that has not passed in its present form.

A pass is remembered in the user's cache folder, under a hash of the unit, the headers that it reaches, its flags, the
checks and the tool's version. Neither the clone's path nor the build's compiler and optimisation are part of the hash.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mergelint" / "tidy"
PLUGIN = ROOT / "tools" / "own_code_only.cpp"
INCLUDE = re.compile(rb'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
# Warnings are the build's job.
FLAGS = ["-std=c++20", "-w"]
BUILD_DEFINES = {"-DNDEBUG", "-DFMT_SHARED"}
# Parsing these takes half of the time.
COMMON_HEADERS = """algorithm array deque functional map memory mutex optional ranges set span stdexcept string
    string_view unordered_map unordered_set utility variant vector fmt/format.h"""


@dataclass(frozen=True)
class Unit:
    path: Path
    defines: tuple[str, ...]
    folders: tuple[Path, ...]
    system_folders: tuple[Path, ...]

    def flags(self) -> list[str]:
        folders = [f"-I{folder}" for folder in self.folders] + [f"-isystem{folder}" for folder in self.system_folders]
        return [*FLAGS, *self.defines, *folders]


def read_units(entry: dict[str, str]) -> list[Unit]:
    """Files that the build compiles together are checked one by one, which finds a missing include."""
    words = shlex.split(entry["command"])
    compiled = Path(entry["file"])
    is_group = compiled.parent.name == "Unity"
    paths = [Path(name.decode()) for name in INCLUDE.findall(compiled.read_bytes())] if is_group else [compiled]
    return [
        Unit(
            path.resolve(),
            tuple(word for word in words if word.startswith("-D") and word not in BUILD_DEFINES),
            tuple(Path(word[2:]).resolve() for word in words if word.startswith("-I")),
            tuple(Path(words[at + 1]).resolve() for at, word in enumerate(words) if word == "-isystem"),
        )
        for path in paths
    ]


@cache
def digest_and_includes(path: Path) -> tuple[str, list[str]]:
    content = path.read_bytes()
    # Generated files name the folder that they were made in.
    digest = hashlib.sha256(content.replace(bytes(ROOT), b"")).hexdigest()
    return digest, [name.decode() for name in INCLUDE.findall(content)]


@cache
def find_header(name: str, folders: tuple[Path, ...]) -> Path | None:
    return next((folder / name for folder in folders if (folder / name).is_file()), None)


def reached_files(unit: Unit, build: Path) -> set[Path]:
    """Our own headers, however deep, and the libraries' headers that they name."""
    reached, pending = {unit.path}, [unit.path]
    while pending:
        path = pending.pop()
        for name in digest_and_includes(path)[1]:
            header = find_header(name, (path.parent, *unit.folders, *unit.system_folders, Path("/usr/include")))
            if header and header not in reached:
                reached.add(header)
                if header.is_relative_to(ROOT) or header.is_relative_to(build):
                    pending.append(header)
    return reached


def stamp_of(unit: Unit, build: Path, settings: str) -> Path:
    defines = sorted(define.replace(str(build), "").replace(str(ROOT), "") for define in unit.defines)
    digests = sorted(digest_and_includes(path)[0] for path in reached_files(unit, build))
    key = repr((settings, str(unit.path.relative_to(ROOT)), FLAGS, defines, digests))
    return PASSED / hashlib.sha256(key.encode()).hexdigest()


def precompiled_flags(clang: Path, units: list[Unit], scratch: Path) -> list[str]:
    compiler = clang / "bin" / "clang"
    if len(units) < 4 or not compiler.exists():
        return []
    header, precompiled = scratch / "common.hpp", scratch / "common.pch"
    header.write_text("".join(f"#include <{name}>\n" for name in COMMON_HEADERS.split()))
    folders = sorted({f"-isystem{folder}" for unit in units for folder in unit.system_folders})
    subprocess.check_call([compiler, *FLAGS, *folders, "-fpch-instantiate-templates", header, "-o", precompiled])
    return ["--extra-arg=-include-pch", f"--extra-arg={precompiled}"]


def plugin_flags(clang: Path, settings: str) -> list[str]:
    """Builds the plugin that makes clang-tidy pass over system headers, where Clang's own headers are installed."""
    headers = clang / "include"
    if not (headers / "clang" / "AST").is_dir() or not (headers / "llvm").is_dir():
        return []
    plugin = PASSED / (hashlib.sha256(f"{settings}{headers}".encode()).hexdigest() + ".so")
    if not plugin.exists():
        built = plugin.with_suffix(f".{os.getpid()}")
        compiler = os.environ.get("CXX", "c++")
        subprocess.check_call([compiler, "-std=c++17", "-shared", "-fPIC", f"-isystem{headers}", PLUGIN, "-o", built])
        built.rename(plugin)
    return [f"--load={plugin}"]


def check(unit: Unit, stamp: Path, clang_tidy: list[str]) -> bool:
    command = [*clang_tidy, "--quiet", str(unit.path), "--", *unit.flags()]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if result.returncode == 0:
        stamp.touch()
    else:
        said = re.sub(r"(?m)^\d+ (warning|error).* generated\.\n", "", result.stdout)
        print(f"clang-tidy fails on {unit.path}\n{said}".replace(f"{ROOT}/", ""), flush=True)
    return result.returncode == 0


def chosen_units(build: Path, paths: list[Path]) -> list[Unit]:
    """A header stands for the units that reach it."""
    units = [unit for entry in json.loads((build / "compile_commands.json").read_text()) for unit in read_units(entry)]
    units = [unit for unit in units if not unit.path.is_relative_to(build)]
    chosen: dict[Path, Unit] = {}
    for path in (path.resolve() for path in paths or [ROOT]):
        found = [unit for unit in units if f"{unit.path}/".startswith(f"{path}/")]
        found = found or [unit for unit in units if path in reached_files(unit, build)]
        if not found:
            sys.exit(f"{path}: the build compiles no such code")
        chosen.update((unit.path, unit) for unit in found)
    return list(chosen.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clang-tidy", required=True)
    parser.add_argument("--build", required=True, type=Path)
    parser.add_argument("--jobs", "-j", type=int, default=os.cpu_count())
    parser.add_argument("paths", nargs="*", type=Path)
    arguments = parser.parse_args()

    build = arguments.build.resolve()
    version = subprocess.check_output([arguments.clang_tidy, "--version"], text=True)
    settings = repr(re.findall(r"version \S+", version)) + PLUGIN.read_text()
    checks = (ROOT / ".clang-tidy").read_text()
    stamps = {unit: stamp_of(unit, build, settings + checks) for unit in chosen_units(build, arguments.paths)}
    stale = [unit for unit, stamp in stamps.items() if not stamp.exists()]
    print(f"clang-tidy: {len(stale)} of {len(stamps)} files have not passed before", flush=True)
    PASSED.mkdir(parents=True, exist_ok=True)
    clang = Path(shutil.which(arguments.clang_tidy) or "").resolve().parent.parent
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(arguments.jobs) as pool:
        flags = plugin_flags(clang, settings) + precompiled_flags(clang, stale, Path(scratch))
        clang_tidy = [arguments.clang_tidy, *flags]
        passes = list(pool.map(lambda unit: check(unit, stamps[unit], clang_tidy), stale))
    return 0 if all(passes) else 1


if __name__ == "__main__":
    sys.exit(main())
