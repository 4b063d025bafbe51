"""A PEP 517 backend whose wheel holds the program. Run as a script, it leaves the wheel in the given folder."""

from __future__ import annotations

import base64
import hashlib
import os
import platform
import re
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def project_field(pattern: str) -> str:
    found = re.search(rf"project\(mergelint [^)]*{pattern}", (ROOT / "CMakeLists.txt").read_text())
    assert found, "CMakeLists.txt describes no project"
    return found[1]


VERSION = project_field(r"VERSION (\S+)")
SUMMARY = project_field(r'DESCRIPTION "([^"]*)"')
NAME = f"mergelint-{VERSION}"
METADATA = f"Metadata-Version: 2.1\nName: mergelint\nVersion: {VERSION}\nSummary: {SUMMARY}\nLicense: Apache-2.0\n"


def platform_tags(program: Path) -> list[str]:
    if sys.platform == "linux" and "=>" not in subprocess.run(["ldd", program], capture_output=True, text=True).stdout:
        return [f"manylinux_2_17_{platform.machine()}", f"musllinux_1_1_{platform.machine()}"]
    return [re.sub(r"[-.]", "_", sysconfig.get_platform())]


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def wheel_files(prefix: Path, tags: list[str]) -> dict[str, bytes]:
    info = f"{NAME}.dist-info"
    docs = prefix / "share" / "doc" / "mergelint"
    tag_lines = "".join(f"Tag: py3-none-{tag}\n" for tag in tags)
    files = {f"{NAME}.data/scripts/mergelint": (prefix / "bin" / "mergelint").read_bytes()}
    for part in sorted(prefix.glob("libexec/mergelint/*")):
        files[f"{NAME}.data/data/{part.relative_to(prefix)}"] = part.read_bytes()
    for licence in [docs / "LICENSE", docs / "NOTICE", *sorted(docs.glob("licences/*"))]:
        files[f"{info}/{licence.relative_to(docs)}"] = licence.read_bytes()
    files[f"{info}/METADATA"] = METADATA.encode()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: mergelint\nRoot-Is-Purelib: false\n{tag_lines}".encode()
    record = "".join(record_line(name, content) for name, content in files.items()) + f"{info}/RECORD,,\n"
    files[f"{info}/RECORD"] = record.encode()
    return files


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    # pip's isolation hides the standard site packages from any Python that the set-up runs, conda among them.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with tempfile.TemporaryDirectory() as prefix:
        subprocess.run(["bash", ROOT / "dev", "install", prefix], check=True, env=environment)
        tags = platform_tags(Path(prefix) / "bin" / "mergelint")
        files = wheel_files(Path(prefix), tags)
    wheel_name = f"{NAME}-py3-none-{'.'.join(tags)}.whl"
    with zipfile.ZipFile(Path(wheel_directory) / wheel_name, "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if ".data/" in name else 0o100644) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel_name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")[:-1]
    archive_name = f"{NAME}.tar.gz"
    with (
        tarfile.open(Path(sdist_directory) / archive_name, "w:gz") as archive,
        tempfile.NamedTemporaryFile("w") as info,
    ):
        for name in tracked:
            archive.add(ROOT / name, f"{NAME}/{name}")
        print(METADATA, file=info, flush=True)
        archive.add(info.name, f"{NAME}/PKG-INFO")
    return archive_name


if __name__ == "__main__":
    build_wheel(sys.argv[1])
