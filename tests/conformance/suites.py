"""Runs an engine's own regression suite on `mergelint run`, and judges each MERGE in it.

    cd tests && python3 -m conformance.suites FOLDER...

A MERGE is judged by its error or its rows, and by the queries that read its target before it changes again.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Any

from .suite_files import QUOTED_OR_COMMENT, Rows, Step, duckdb_steps, postgres_steps

Result = dict[str, Any]

WRITTEN_TABLE = re.compile(r"\b(?:into|update|delete from|truncate|table|view)(?: if exists| table| only)* (\w+)")
DEFINED_NAME = re.compile(r"create (?:or replace )?(?:temp |materialized )?(?:view|function|procedure) (\w+)")


class Verdict(Enum):
    AGREES = "agree"
    REFUSED = "are refused as unsupported"
    DOWNSTREAM = "differ on a table that a refused statement changed"
    EXCLUDED = "test EXPLAIN or privileges"
    WRONG = "are wrong"


def words_of(step: Step) -> str:
    without_comments = QUOTED_OR_COMMENT.sub(lambda m: "" if m[0].startswith(("--", "/*")) else m[0], step.sql)
    return " ".join(re.findall(r"\w+", without_comments.lower()))


def run_steps(program: Path, dialect: str, steps: Sequence[Step]) -> list[Result]:
    """Each step has a file of its own, so that one that is broken on purpose cannot swallow the next."""
    with tempfile.TemporaryDirectory() as folder:
        names = [f"{index}.sql" for index in range(len(steps))]
        for name, step in zip(names, steps):
            Path(folder, name).write_text(step.sql)
        command = [str(program), "run", *names, "--dialect", dialect, "--keep-going", "--format", "json"]
        output = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True).stdout
    results: dict[str, Result] = {}
    for result in json.loads(output)["statements"]:
        if "error" not in results.get(result["path"], {}):
            results[result["path"]] = result
    return [results.get(name, {}) for name in names]


def normal(rows: Rows) -> Rows:
    """Both suites leave row order to the engine in places, and each prints NULL, booleans and lists in its own way."""
    spellings = {"NULL": "", "(empty)": "", "true": "t", "false": "f"}
    return sorted([spellings.get(cell, cell).replace(", ", ",") for cell in row] for row in rows)


def rows_of(result: Result) -> Rows:
    if "rows" in result:
        return [["" if cell is None else cell.strip() for cell in row] for row in result["rows"]]
    return [[str(sum(result.get(count, 0) for count in ("inserted", "updated", "deleted")))]]


def difference(step: Step, result: Result) -> str | None:
    if (step.error is None) != ("error" not in result):
        return f"expected {step.error or 'success'}, got {result.get('error', {}).get('message', 'success')}"
    if step.rows is not None and normal(step.rows) != normal(rows_of(result)):
        return f"expected {step.rows}, got {rows_of(result)}"
    return None


@dataclass
class Judge:
    """Follows which tables no longer hold what the engine's do, because a statement on them was not run."""

    verdicts: dict[int, Verdict] = field(default_factory=dict)
    faults: list[tuple[int, str]] = field(default_factory=list)
    tables: set[str] = field(default_factory=set)
    stale: set[str] = field(default_factory=set)
    stale_at_begin: set[str] | None = None
    definitions: dict[str, set[str]] = field(default_factory=dict)
    latest_merge: dict[str, int] = field(default_factory=dict)

    def reached(self, words: str) -> set[str]:
        """The tables that a statement names, also through views and functions."""
        names = set(words.split())
        while more := set().union(*(self.definitions.get(name, set()) for name in names)) - names:
            names |= more
        return names & self.tables

    def verdict(self, step: Step, words: str, result: Result) -> Verdict:
        if words.startswith("explain") or re.search("permission denied|row-level security", step.error or ""):
            return Verdict.EXCLUDED
        if result.get("error", {}).get("code") == "unsupported":
            return Verdict.REFUSED
        if difference(step, result) is None:
            return Verdict.AGREES
        return Verdict.DOWNSTREAM if self.reached(words) & self.stale else Verdict.WRONG

    def follow_objects(self, words: str) -> None:
        if defined := DEFINED_NAME.match(words):
            self.definitions[defined[1]] = set(words.split())
        if re.match(r"create (\w+ )*?(table|view) ", words) and (created := WRITTEN_TABLE.search(words)):
            self.tables.add(created[1])
        if re.match("drop (table|view|materialized view)", words):
            self.stale -= set(words.split())
        if re.match("begin|start transaction", words):
            self.stale_at_begin = set(self.stale)
        if re.match("rollback|abort", words) and self.stale_at_begin is not None:
            self.stale = self.stale_at_begin
        if re.match("rollback|abort|commit|end", words):
            self.stale_at_begin = None
            self.latest_merge.clear()

    def changed_by(self, words: str) -> set[str]:
        if re.match("drop |create (or replace )?(function|procedure)|prepare |explain (?!analyze)", words):
            return set()
        if words.startswith(("select", "table")):
            return self.reached(" ".join(self.definitions.keys() - self.tables & set(words.split())))
        written = set(WRITTEN_TABLE.findall(words)) & self.tables
        return self.reached(" ".join(written) if written and not words.startswith(("create", "alter")) else words)

    def take_query(self, step: Step, words: str, verdict: Verdict) -> None:
        whole_table = re.fullmatch(
            r"(?:select \* from|table|from) (\w+)(?: order by [\w, ]+)?;?", step.sql.lower().strip()
        )
        if whole_table and verdict is Verdict.AGREES:
            self.stale.discard(whole_table[1])
        for table in self.reached(words) & self.latest_merge.keys():
            line = self.latest_merge[table]
            if verdict in (Verdict.WRONG, Verdict.DOWNSTREAM) and self.verdicts[line] is Verdict.AGREES:
                self.verdicts[line] = verdict

    def take(self, step: Step, result: Result) -> None:
        words = words_of(step)
        verdict = self.verdict(step, words, result)
        self.follow_objects(words)
        if prepared := re.match(r"prepare (\w+)", words):
            self.definitions[prepared[1]] = set(words.split())
        engine_changed_alone = step.error is None and verdict is not Verdict.AGREES
        if engine_changed_alone or (step.error is not None and "error" not in result):
            self.stale |= self.changed_by(words)
        if verdict is Verdict.WRONG:
            self.faults.append((step.line, difference(step, result) or ""))
        if words.startswith(("select", "table", "from")):
            self.take_query(step, words, verdict)
        if merge := re.search(r"\bmerge into (?:only )?(\w+)", words):
            self.verdicts[step.line] = verdict
            self.latest_merge[merge[1]] = step.line


def judge_file(program: Path, path: Path, verbose: bool) -> Judge:
    dialect, read = ("duckdb", duckdb_steps) if path.suffix == ".test" else ("postgres", postgres_steps)
    steps = list(read(path))
    judge = Judge()
    for step, result in zip(steps, run_steps(program, dialect, steps)):
        stale = set(judge.stale)
        judge.take(step, result)
        if verbose and judge.stale - stale:
            print(f"{path}:{step.line}: from here on, unknown: {', '.join(sorted(judge.stale - stale))}")
        if verbose and result.get("error", {}).get("code") == "unsupported":
            print(f"{path}:{step.line}: refused: {result['error']['message']}")
    for line, fault in judge.faults:
        print(f"{path}:{line}: {fault}")
    return judge


def main() -> int:
    parser = argparse.ArgumentParser(description="Judge the executor by an engine's own MERGE tests.")
    parser.add_argument("folders", metavar="FOLDER", type=Path, nargs="+", help="holds .sql and .out, or .test files")
    parser.add_argument("--mergelint", type=Path, default=Path(__file__).parents[2] / "build/mergelint")
    parser.add_argument("--verbose", action="store_true", help="also list what was refused")
    options = parser.parse_args()
    faults = 0
    for folder in options.folders:
        paths = sorted([*folder.glob("*.test"), *(p for p in folder.glob("*.sql") if p.with_suffix(".out").exists())])
        if not paths:
            parser.error(f"{folder} holds no .test file, and no .sql file with its .out")
        judges = [judge_file(options.mergelint.resolve(), path, options.verbose) for path in paths]
        counts = Counter(verdict for judge in judges for verdict in judge.verdicts.values())
        faults += sum(len(judge.faults) for judge in judges)
        print(f"{folder}: of {counts.total()} MERGEs, " + ", ".join(f"{counts[v]} {v.value}" for v in Verdict))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
