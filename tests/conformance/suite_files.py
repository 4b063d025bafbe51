"""Reads the engines' own regression suites: PostgreSQL's NAME.sql with NAME.out, and DuckDB's NAME.test."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

Rows = list[list[str]]

QUOTED_OR_COMMENT = re.compile(r"--[^\n]*|/\*.*?\*/|'[^']*'|\"[^\"]*\"|(\$\w*\$).*?\1", re.DOTALL)


@dataclass(frozen=True)
class Step:
    """A statement, and what the engine makes of it."""

    line: int
    sql: str
    error: str | None = None
    rows: Rows | None = None


def is_complete(sql: str) -> bool:
    code = QUOTED_OR_COMMENT.sub("", sql)
    return code.rstrip().endswith(";") and not re.search(r"['\"]|\$\w*\$|/\*", code)


def psql_rows(output: list[str]) -> Rows | None:
    rule = next((i for i, line in enumerate(output) if re.fullmatch(r"-+(\+-+)*", line)), None)
    if rule is None:
        return None
    body = itertools.takewhile(lambda line: not re.fullmatch(r"\(\d+ rows?\)", line), output[rule + 1 :])
    # The suite prints dates month first.
    iso = (re.sub(r"\b(\d\d-\d\d)-(\d{4})\b", r"\2-\1", line) for line in body)
    return [[cell.strip() for cell in line.split("|")] for line in iso]


def postgres_steps(path: Path) -> Iterator[Step]:
    """psql echoes each line that is not empty, so a statement's output lies between two echoed lines."""
    source = [(number, line) for number, line in enumerate(path.read_text().splitlines(), 1) if line]
    echo = path.with_suffix(".out").read_text().splitlines()
    at, start, sql = 0, 0, ""
    for index, (number, line) in enumerate(source):
        at = echo.index(line, at) + 1
        if not sql and line.lstrip().startswith(("--", "\\")):
            continue
        start, sql = start if sql else number, f"{sql}{line}\n"
        if is_complete(sql):
            output = echo[at : echo.index(source[index + 1][1], at) if index + 1 < len(source) else None]
            error = next((text for text in output if text.startswith("ERROR:")), None)
            yield Step(start, sql, error, None if error else psql_rows(output))
            sql = ""


def duckdb_steps(path: Path) -> Iterator[Step]:
    lines = [(number, line) for number, line in enumerate(path.read_text().splitlines(), 1) if not line.startswith("#")]
    for filled, group in itertools.groupby(lines, key=lambda numbered: bool(numbered[1].strip())):
        (number, heading), *rest = group
        if not filled or not heading.startswith(("statement", "query")):
            continue
        sql, _, expected = "".join(f"{line}\n" for _, line in rest).partition("----\n")
        sql = sql if is_complete(sql) else f"{sql};\n"
        if heading.startswith("statement"):
            yield Step(number, sql, expected or "error" if "error" in heading else None)
            continue
        cells = [cell for line in expected.splitlines() for cell in re.split("\t+", line)]
        width = len(heading.split()[1])
        yield Step(number, sql, rows=[cells[i : i + width] for i in range(0, len(cells), width)])
