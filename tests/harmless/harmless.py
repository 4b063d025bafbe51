"""Makes harmless edits to the MERGEs in copies of some folders, and counts what `verify --git` says of each."""

from __future__ import annotations

import argparse
import json
import random
import re
import resource
import shutil
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

COLUMN = r'[\w"`\[\]]+\.[\w"`\[\]]+'
ENDS = r"(?=\s*(?:\)|AND\b|WHEN\b|--))"
ON = r"(\bON[\s(]+)"
EDITS = {
    "sides swapped": (rf"{ON}({COLUMN})(\s*=\s*)({COLUMN}){ENDS}", r"\1\4\3\2"),
    "conditions reordered": (rf"{ON}({COLUMN}\s*=\s*{COLUMN})(\s+AND\s+)({COLUMN}\s*=\s*{COLUMN}){ENDS}", r"\1\4\3\2"),
    "IFNULL for COALESCE": (r"\bCOALESCE(\s*\([^(),{}]+,[^(),{}]+\))", r"IFNULL\1"),
}
HAS_IFNULL = ("snowflake", "bigquery", "databricks", "duckdb")


def edited(text: str, merge: Any) -> Iterator[tuple[str, str]]:
    """Each kind of edit, at its last place in the statement."""
    start = sum(map(len, text.split("\n")[: merge["line"] - 1])) + merge["line"] - 1
    end = re.compile(r";|\nGO\b|\n\s*MERGE\b|$", re.IGNORECASE).search(text, start + 10)
    for kind, (pattern, replacement) in EDITS.items():
        places = list(re.compile(pattern, re.IGNORECASE).finditer(text, start, end.start() if end else len(text)))
        if places and ("IFNULL" not in kind or merge["dialect"] in HAS_IFNULL):
            yield kind, text[: places[-1].start()] + places[-1].expand(replacement) + text[places[-1].end() :]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev harmless", description=__doc__)
    parser.add_argument("mergelint", help=argparse.SUPPRESS)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--most", type=int, default=25, help="edits to try in each folder")
    options = parser.parse_args()
    tally: Counter[str] = Counter()
    seconds = []
    for folder in options.folders:
        with tempfile.TemporaryDirectory() as copy:

            def ask(*arguments: str) -> Any:
                command = [options.mergelint, *arguments, "--format", "json"]
                return json.loads(subprocess.run(command, cwd=copy, capture_output=True).stdout or '{"merges": []}')

            def git(*arguments: str) -> None:
                who = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "core.compression=0"]
                subprocess.run(["git", *who, *arguments], cwd=copy, capture_output=True, check=True)

            shutil.copytree(folder, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"), dirs_exist_ok=True)
            git("init")
            git("add", "--all")
            git("commit", "--message", "before")
            edits = [
                (merge, *edit)
                for merge in ask("check", "--select", "unparsed-merge")["merges"]
                if merge["status"] == "analysed"
                for edit in edited(Path(copy, merge["path"]).read_bytes().decode("latin-1"), merge)
            ]
            for merge, kind, text in random.Random(0).sample(edits, min(options.most, len(edits))):
                path = Path(copy, merge["path"])
                original = path.read_bytes()
                path.write_bytes(text.encode("latin-1"))
                start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
                report = ask("verify", "--git", "HEAD", merge["path"])
                spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start
                path.write_bytes(original)
                # An edit in a comment changes no MERGE.
                for result in (each for each in report["merges"] if each["line"] == merge["line"]):
                    seconds.append(spent)
                    tally["proved" if result["proof"] else result["verdict"]] += 1
                    if not result["proof"]:
                        print(
                            f"{folder.name}/{merge['path']}:{merge['line']}: {kind}:",
                            result["verdict"],
                            result["reason"],
                        )
    counts = ", ".join(f"{count} {verdict}" for verdict, count in tally.most_common())
    print(f"{len(seconds)} edits: {counts}; a median of {statistics.median(seconds):.3f} s of CPU")


if __name__ == "__main__":
    main()
