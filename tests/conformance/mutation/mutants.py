"""Every small change of a few kinds that can be made to a MERGE's text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta

Replacement = str | Callable[[re.Match[str]], str]


def shifted(days: int) -> Replacement:
    return lambda found: str(date.fromisoformat(found[0]) + timedelta(days))


RULES: list[tuple[str, str, list[Replacement]]] = [
    ("dropped conjunct", r"\n  AND [^\n]*", [""]),
    ("added conjunct", r"(?<=\nON t.parcel_id = s.parcel_id)", [" AND t.sent_on = s.sent_on", " AND s.pieces < 4"]),
    ("added conjunct", r"(?=\nTHEN (UPDATE|DELETE))", [" AND t.weight IS NOT NULL", " AND t.parcel_id > 0"]),
    ("OR for AND", r"(?<=\n  )AND(?= [^\n]*\n(THEN|WHEN))", ["OR"]),
    ("shifted bound", r"(?<=[ (])\d+(?=[ ,)\n])", [lambda n: str(int(n[0]) + 1), lambda n: str(int(n[0]) - 1)]),
    ("shifted bound", r"\d{4}-\d\d-\d\d", [shifted(1), shifted(-1)]),
    ("other comparison", r" >= ", [" > "]),
    ("other comparison", r" > ", [" >= ", " <> "]),
    ("other comparison", r" <= ", [" < "]),
    ("other comparison", r" < ", [" <= "]),
    ("null-safe test", r"(?<=[a-z] )=(?= [a-z]\.)", ["IS NOT DISTINCT FROM"]),
    ("null-safe test", r"IS NOT DISTINCT FROM", ["="]),
    ("null-safe test", r"IS DISTINCT FROM", ["<>"]),
    ("null-safe test", r"<>", ["IS DISTINCT FROM"]),
    ("other ranking", r"ROW_NUMBER\(\) (OVER [^)]*), e.scan_no DESC", [r"RANK() \1", r"ROW_NUMBER() \1"]),
    ("other ranking", r"ROW_NUMBER", ["RANK"]),
    ("other ranking", r" DESC| NULLS LAST", [""]),
    ("other ranking", r"PARTITION BY e.parcel_id", ["PARTITION BY e.parcel_id, e.depot"]),
    ("other function", r"MAX", ["MIN"]),
    ("other function", r"SUM\(", ["MAX(", "SUM(DISTINCT "]),
    ("other function", r"COUNT\(e.pieces\)", ["COUNT(*)"]),
    ("other function", r"GREATEST", ["COALESCE"]),
    ("other function", r"ROUND", ["TRUNC"]),
    ("other function", r"(?:COALESCE|NULLIF|ROUND)\(([a-z.]+), [^()]*\)|(?:UPPER|TRIM)\(([a-z.]+)\)", [r"\1\2"]),
    ("other join or union", r"LEFT JOIN", ["JOIN"]),
    ("other join or union", r"(?<=\n)JOIN", ["LEFT JOIN"]),
    ("other join or union", r"UNION ALL", ["UNION"]),
    ("other constant", r", 'done'", [""]),
    ("other constant", r"'h%'", ["'h_'", "'%h%'"]),
    ("other column", r"\bs\.(?=state|seen_at|sent_on)", ["t."]),
    ("other column", r"(?<=\b[es]\.)pieces", ["depot"]),
    ("swapped clauses", r"(?s)(\nWHEN MATCHED.*?)(\nWHEN MATCHED.*?)(?=\nWHEN)", [r"\2\1"]),
]


def mutants(merge: str) -> Iterator[tuple[str, str]]:
    """Each with its kind. Some are not valid SQL, and some mean the same."""
    for kind, pattern, replacements in RULES:
        for found in re.finditer(pattern, merge):
            for replacement in replacements:
                text = found.expand(replacement) if isinstance(replacement, str) else replacement(found)
                yield kind, merge[: found.start()] + text + merge[found.end() :]
