"""The function calls and operators of calls.txt, each evaluated on a table of awkward values."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .corpus import Script
from .judge import Judge, Result, Verdict
from .rows import Expected, Kind
from .spellings import among, filled_table, literal

SAMPLE: dict[str, tuple[str, list[str | None]]] = {
    "id": ("int", ["1", "2", "3", "4", "5"]),
    "n": ("int", ["7", "-5", "0", "13", None]),
    "z": ("int", ["2", "2", "0", None, "3"]),
    "m": ("money", ["2.50", "-1.25", "0.00", "1234.56", None]),
    "x": ("float", ["2.5", "-3.5", "0.25", "100", None]),
    "w": ("text", ["ab-12-cd", " Hello World ", "x", "café 7", None]),
    "v": ("text", ["-", "o", "x", None, "b"]),
    "digits": ("text", ["12", "-3", "007", "20240229", None]),
    "dirty": ("text", ["12", "1.5", "none", "2024-02-29", None]),
    "iso": ("text", ["2024-02-29", "2023-12-31", "1999-01-05", "2024-07-04", None]),
    "d": ("day", ["2024-01-31", "2024-02-29", "2023-12-31", "2021-01-03", None]),
    "e": ("day", ["2024-02-29", "2023-02-28", "2024-01-01", "2021-01-03", "2024-06-15"]),
    "t": (
        "time",
        ["2024-01-31 23:59:30", "2024-02-29 00:00:00", "2023-12-31 12:05:09.75", "1969-07-20 20:17:40", None],
    ),
    "u": ("time", ["2024-02-01 00:00:10", "2024-01-29 06:30:00", "2024-12-31 12:05:09", None, "2024-06-15 08:00:00"]),
    "f": ("flag", ["1", "0", "1", None, "0"]),
}


@dataclass(frozen=True)
class Call:
    sql: str
    kind: Kind


def read_calls(dialect: str, file: str = "calls.txt") -> list[Call]:
    calls, kind = [], Kind.TEXT
    for line in (Path(__file__).parent / file).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            kind = Kind(line.strip("[]"))
        elif line and not line.startswith("#"):
            names, expressions = line.split(": ", 1)
            if among(dialect, names):
                calls += [Call(sql, kind) for sql in expressions.split(" ; ")]
    return calls


def query(dialect: str, calls: Sequence[Call]) -> str:
    """Each call has a line of its own, so that a refusal says which is meant."""
    rows = list(zip(*([literal(dialect, kind, cell) for cell in cells] for kind, cells in SAMPLE.values())))
    table = filled_table(dialect, "specimen", {name: kind for name, (kind, _) in SAMPLE.items()}, rows)
    return f"{table}SELECT id" + "".join(f",\n  {call.sql}" for call in calls) + "\nFROM specimen;\n"


@dataclass(frozen=True)
class Batch:
    """Calls go through an engine together, and are taken apart only where the whole is not right."""

    dialect: str
    calls: Sequence[Call]
    expected: Expected

    @staticmethod
    def evaluated(judge: Judge, dialect: str, calls: Sequence[Call]) -> Batch:
        kinds = [Kind.NUMBER, *(call.kind for call in calls)]
        return Batch(dialect, calls, judge.with_reference_rows("", dialect, query(dialect, calls), kinds).expected)

    def part(self, places: Sequence[int]) -> Batch:
        columns = [0, *(place + 1 for place in places)]
        rows = [[row[column] for column in columns] for row in self.expected.rows]
        kinds = [self.expected.kinds[column] for column in columns]
        return Batch(self.dialect, [self.calls[place] for place in places], Expected(kinds, rows))

    def results(self, judge: Judge, target: str) -> list[Result]:
        sql = query(self.dialect, self.calls)
        whole = judge.translation(Script("", self.dialect, sql, self.expected), target)
        if whole.verdict is Verdict.RIGHT or len(self.calls) == 1:
            return [replace(whole, name=f"{self.dialect}/{call.sql}") for call in self.calls]
        places = range(len(self.calls))
        first_line = sql.count("\n") - len(self.calls)
        lines = re.findall(r"script\.sql:(\d+)", whole.reason) if whole.verdict is Verdict.REFUSED else []
        blamed = [place for place in places if str(first_line + place) in lines]
        groups: list[Sequence[int]] = [places[: len(places) // 2], places[len(places) // 2 :]]
        if blamed:
            groups = [*([place] for place in blamed), [place for place in places if place not in blamed]]
        return [result for group in groups if group for result in self.part(group).results(judge, target)]
