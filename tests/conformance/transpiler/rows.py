"""Rows as engines print them, and their comparison by value."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Context, Decimal, InvalidOperation
from enum import Enum

Row = Sequence["str | None"]

TRUTHS = {"t": "1", "true": "1", "f": "0", "false": "0"}
# Engines differ in the last digits of a float, and in how far they carry an endless quotient.
FRACTIONS = Context(prec=12)
MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d:\d\d)(\.\d+)?)? ?(?:Z|UTC|([+-])(\d\d):?(\d\d)?)?")
CELL = re.compile(r'"(?:[^"\\]|\\.)*"|[^, ][^,]*')


class Kind(Enum):
    TEXT = "text"
    # 1.50 is 1.5, and true is 1.
    NUMBER = "number"
    # A date is its midnight, and a time without a zone is in UTC.
    MOMENT = "moment"


def value_of(cell: str | None, kind: Kind) -> object:
    """A cell that is not of its kind stays a text, and so equals none that is."""
    if cell is None or kind is Kind.TEXT:
        return cell
    if kind is Kind.NUMBER:
        try:
            number = Decimal(TRUTHS.get(cell.lower(), cell))
        except InvalidOperation:
            return cell
        return number if number == number.to_integral_value() else FRACTIONS.plus(number)
    if not (match := MOMENT.fullmatch(cell)):
        return cell
    day, time, fraction, sign, hours, minutes = match.groups()
    offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0)) * (-1 if sign == "-" else 1)
    return datetime.fromisoformat(f"{day} {time or '00:00:00'}") - offset, Decimal(fraction or 0)


@dataclass(frozen=True)
class Expected:
    kinds: Sequence[Kind]
    rows: Sequence[Row]
    ordered: bool = False

    def matches(self, rows: Sequence[Row]) -> bool:
        if any(len(row) != len(self.kinds) for row in rows):
            return False
        wanted, found = ([tuple(map(value_of, row, self.kinds)) for row in side] for side in (self.rows, rows))
        return wanted == found if self.ordered else Counter(wanted) == Counter(found)


def read_expected(lines: Sequence[str], ordered: bool) -> Expected:
    """Each line is a row such as `1, "text", null, true, 2024-01-31`. Texts are written as in JSON."""
    written = [CELL.findall(line) for line in lines]
    kinds = []
    for column in zip(*written):
        first = next((cell for cell in column if cell != "null"), '""')
        kinds.append(Kind.TEXT if first[0] == '"' else Kind.MOMENT if MOMENT.fullmatch(first) else Kind.NUMBER)
    rows = [[json.loads(cell) if cell[0] == '"' or cell == "null" else cell for cell in row] for row in written]
    return Expected(kinds, rows, ordered)


def show_rows(rows: Sequence[Row]) -> str:
    return "".join(f"--   {json.dumps(row, ensure_ascii=False)[1:-1]}\n" for row in rows)
