"""Reads probes.txt: small scripts with marked clauses, each written so that its clause bears on the result."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from .clauses import Clause, clauses_of
from .edit import Edit
from .tokens import statements

TABLES = (
    "CREATE TABLE kiln (id INT, heat INT, name VARCHAR(9), lit DATE);\n"
    "CREATE TABLE firing (id INT, heat INT, name VARCHAR(9), lit DATE);\n"
)
MARK = re.compile(r"\[\[ (.*?) \]\]")


def clause_at(clauses: list[Clause], start: int, end: int) -> Clause | None:
    """The grammar takes some clauses a word at a time, so a run of its turns counts as one."""
    inside = [each for each in clauses if start <= each.start < each.end <= end]
    turns = [each for each in inside if each.site is inside[0].site]
    if not turns or (turns[0].start, max(turn.end for turn in turns)) != (start, end):
        return None
    outer = [turn for turn in turns if not any(other.start < turn.start < other.end for other in turns)]
    return Clause(turns[0].site, start, end, frozenset().union(*(turn.symbols for turn in outer)))


def edits_of(name: str, dialect: str, script: str) -> Iterator[Edit]:
    """One for each choice of each mark, with the other marks left out."""
    for mark in MARK.finditer(script):
        head, tail = (MARK.sub("", part) for part in (script[: mark.start()], script[mark.end() :]))
        for text in mark[1].split(" | "):
            sql = head + text + tail
            span = (len(head), len(head) + len(text))
            around = next(each for each in statements(sql) if each[-1].end >= span[1])
            clause = clause_at(clauses_of(around), *span)
            if clause is None:
                raise ValueError(f"{name}: `{text}` is not one optional clause")
            yield Edit(name, dialect, sql, clause)


def read_probes() -> list[Edit]:
    edits: list[Edit] = []
    dialect = frame = ""
    for number, line in enumerate(Path(__file__).with_name("probes.txt").read_text().splitlines(), 1):
        if line.startswith("== "):
            dialect, frame = line[3:].split(" ", 1)
        elif line and not line.startswith("#"):
            edits += edits_of(f"probes.txt:{number}", dialect, f"{TABLES}{frame.replace('...', line)};\n")
    return edits
