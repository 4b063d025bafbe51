"""Checks each repository in a folder with two builds of mergelint, and prints how their findings differ."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, order=True)
class Finding:
    path: str
    line: int
    rule: str
    severity: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.severity}[{self.rule}] {self.message}"


class CheckError(Exception):
    pass


def findings_of(program: Path, repository: Path, timeout: float) -> Counter[Finding]:
    """A MERGE that was skipped counts as a finding too, so that reading less cannot pass for an improvement."""
    try:
        done = subprocess.run(
            [program, "check", "--format", "json"], cwd=repository, capture_output=True, timeout=timeout, check=False
        )
        report = json.loads(done.stdout)
    except subprocess.TimeoutExpired as error:
        raise CheckError(f"{program} took more than {timeout:g} s") from error
    except ValueError as error:
        cause = done.stderr.decode(errors="replace").strip()
        raise CheckError(f"{program} printed no report (exit status {done.returncode}): {cause}") from error
    found = Counter(
        Finding(f"{repository.name}/{each['path']}", each["line"], each["rule"], each["severity"], each["message"])
        for each in report["findings"]
    )
    found.update(
        Finding(f"{repository.name}/{each['path']}", each["line"], "skipped", "load", each["reason"])
        for each in report["merges"]
        if each["status"] == "skipped"
    )
    return found


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev findings", description=__doc__)
    parser.add_argument("old", type=Path, help="the earlier build")
    parser.add_argument("folder", type=Path, help="holds one folder for each repository")
    parser.add_argument("--new", type=Path, required=True, help="the later build (default: this checkout's)")
    parser.add_argument("--infos", action="store_true", help="list the infos too, and not only count them")
    parser.add_argument("--timeout", type=float, default=600, help="seconds for one check (default: 600)")
    options = parser.parse_args()
    for program in (options.old, options.new):
        if not program.is_file():
            parser.error(f"{program} is no file")
    repositories = sorted(path for path in options.folder.glob("[!.]*") if path.is_dir())
    if not repositories:
        parser.error(f"{options.folder} holds no folder")

    old: Counter[Finding] = Counter()
    new: Counter[Finding] = Counter()
    failed = False
    for repository in repositories:
        try:
            before, after = (findings_of(p.resolve(), repository, options.timeout) for p in (options.old, options.new))
        except CheckError as error:
            print(f"{repository.name}: not compared: {error}", file=sys.stderr)
            failed = True
            continue
        old += before
        new += after

    changes = [(each, "-") for each in (old - new).elements()] + [(each, "+") for each in (new - old).elements()]
    for finding, sign in sorted(changes, key=lambda change: (change[0].path, change[0].line, change[1] == "+")):
        if options.infos or finding.severity != "info":
            print(sign, finding)
    counts = [Counter((each.rule, each.severity) for each in side.elements()) for side in (old, new)]
    print(f"\n{'rule':32}{'level':9}{'old':>6}{'new':>6}")
    for rule, level in sorted(counts[0] | counts[1]):
        print(f"{rule:32}{level:9}{counts[0][rule, level]:6}{counts[1][rule, level]:6}")
    return 2 if failed else int(bool(changes))


if __name__ == "__main__":
    sys.exit(main())
