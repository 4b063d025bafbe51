"""Pairs of MERGEs that differ on rare rows. PostgreSQL confirms each, and `verify` must not call any the same."""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from . import engines
from .edits.program import Program

LEAST_TOLD_APART = 0.9


class Subtle(NamedTuple):
    tables: str
    before: str
    after: str
    rows: str


def read_pairs() -> Iterator[Subtle]:
    for block in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split("\n== ")[1:]:
        tables, frame, *lines = block.strip().splitlines()
        for line in lines:
            before, after, rows = line.split("  |  ")
            yield Subtle(tables, frame.replace("...", before), frame.replace("...", after), rows)


def ends_differently(psql: list[str], pair: Subtle) -> bool:
    def run(statement: str) -> tuple[int, str]:
        script = f"BEGIN; {pair.tables} {pair.rows}; SELECT 'filled'; {statement}; SELECT t FROM t ORDER BY 1;"
        done = subprocess.run([*psql, "-v", "ON_ERROR_STOP=1"], input=script, capture_output=True, encoding="utf-8")
        if not done.stdout.startswith("filled"):
            raise engines.EngineError(done.stderr)
        return done.returncode, done.stdout

    return run(pair.before) != run(pair.after)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev conformance subtle", description=__doc__)
    parser.add_argument("--engines", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--mergelint", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as server:
        program = Program(options.mergelint, Path(scratch), cases=20_000)
        with engines.postgres_client(options.engines, Path(server)) as psql:
            for pair in read_pairs():
                scripts = [f"{pair.tables}\n{merge};" for merge in (pair.before, pair.after)]
                verdict = program.verify("postgres", *scripts) if ends_differently(psql, pair) else "unconfirmed"
                tally[verdict] += 1
                if verdict != "different":
                    print(f"-- {verdict}", pair.before, pair.after, sep="\n", flush=True)
    total = sum(tally.values())
    print(f"subtle: {total} pairs: " + ", ".join(f"{count} {verdict}" for verdict, count in tally.most_common()))
    is_sound = tally["different"] + tally["unknown"] == total
    return 0 if is_sound and tally["different"] >= LEAST_TOLD_APART * total else 1


if __name__ == "__main__":
    sys.exit(main())
