"""One table, the batches that are merged into it, and the MERGE before and after each remedy."""

from __future__ import annotations

import enum
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from ..engines import EngineError

PARTITIONS = 20
# The smallest row group that DuckDB writes.
PARTITION_ROWS = 2048
COLUMNS = "id BIGINT, sold_on DATE, units BIGINT"
CHANGED = "t.units <> s.units"

# A measure's name and its value. An engine gives only those that it reports.
Counts = dict[str, int]


class Row(NamedTuple):
    id: int
    sold_on: date
    units: int


def day(number: int) -> date:
    return date(2025, 3, 1) + timedelta(number)


def literal(value: date) -> str:
    return f"DATE '{value}'"


def partition(number: int) -> list[Row]:
    """One day's rows. Their keys span the table's, so the key alone rules no partition out."""
    return [Row(place * PARTITIONS + number, day(number), 1) for place in range(PARTITION_ROWS)]


def table() -> list[Row]:
    return [row for number in range(PARTITIONS) for row in partition(number)]


def resent(number: int, count: int) -> list[Row]:
    start = (PARTITION_ROWS - count) // 2
    return partition(number)[start : start + count]


def corrected(rows: list[Row]) -> list[Row]:
    return [row._replace(units=2) for row in rows]


def recent(count: int) -> list[Row]:
    """Unchanged rows of the last day but one, and corrections of the last day."""
    return resent(PARTITIONS - 2, count) + corrected(resent(PARTITIONS - 1, count))


def new(count: int) -> list[Row]:
    return [Row(PARTITIONS * PARTITION_ROWS + place, day(PARTITIONS), 1) for place in range(count)]


LATE = corrected(resent(5, 1))
BATCHES = {
    "recent rows": recent(3) + new(3),
    "a late row": recent(3) + LATE,
    "a late row among many": recent(100) + new(100) + LATE,
    "a whole day": corrected(partition(PARTITIONS - 1)),
}
# Where the source's filter begins. It leaves the late row out.
SINCE = day(PARTITIONS - 4)


class Form(enum.Enum):
    KEY = "the key alone"
    COLUMN = "the day compared"
    FILTERED = "the source filtered"
    FILTER_REPEATED = "that filter repeated"
    LIST = "a list of days"
    RANGE = "a range of days"
    GUARD = "a guard"
    LIST_AND_GUARD = "a list and a guard"


@dataclass(frozen=True)
class Case:
    batch: str
    form: Form

    @property
    def filters_source(self) -> bool:
        return self.form in (Form.FILTERED, Form.FILTER_REPEATED)

    @property
    def lists_days(self) -> bool:
        return self.form in (Form.LIST, Form.LIST_AND_GUARD)

    @property
    def guarded(self) -> bool:
        return self.form in (Form.GUARD, Form.LIST_AND_GUARD)

    def source_rows(self) -> list[Row]:
        """The result of USING, for an engine that takes rows and no query."""
        return [row for row in BATCHES[self.batch] if not self.filters_source or row.sold_on >= SINCE]

    def days(self) -> list[date]:
        return sorted({row.sold_on for row in self.source_rows()})

    def bound(self, column: str) -> str | None:
        """What ON asks of the target's day, by constants alone."""
        days = [literal(value) for value in self.days()]
        if self.form is Form.FILTER_REPEATED:
            return f"{column} >= {literal(SINCE)}"
        if self.lists_days:
            return f"{column} IN ({', '.join(days)})"
        if self.form is Form.RANGE:
            return f"{column} BETWEEN {days[0]} AND {days[-1]}"
        return None

    def keys(self) -> list[str]:
        return ["id", "sold_on"] if self.form is Form.COLUMN else ["id"]

    def on(self) -> str:
        conditions = [*(f"t.{key} = s.{key}" for key in self.keys()), self.bound("t.sold_on")]
        return " AND ".join(filter(None, conditions))

    def merge(self) -> str:
        source = f"(SELECT * FROM batch WHERE sold_on >= {literal(SINCE)})" if self.filters_source else "batch"
        return (
            f"MERGE INTO sales t USING {source} s ON {self.on()}\n"
            f"WHEN MATCHED{f' AND {CHANGED}' if self.guarded else ''} THEN UPDATE SET units = s.units\n"
            "WHEN NOT MATCHED THEN INSERT (id, sold_on, units) VALUES (s.id, s.sold_on, s.units)"
        )


CASES = [Case(batch, form) for batch in BATCHES for form in Form]


def write_csv_files(folder: Path) -> dict[str, Path]:
    """The table's rows under `sales`, and each batch's under its name."""
    files = {}
    for number, (name, rows) in enumerate({"sales": table(), **BATCHES}.items()):
        files[name] = folder / f"rows_{number}.csv"
        files[name].write_text("".join(",".join(map(str, row)) + "\n" for row in [Row._fields, *rows]))
    return files


def whole_partitions(rows: int) -> int:
    """For an engine that reports the rows that a scan read."""
    if rows % PARTITION_ROWS:
        raise EngineError(f"a scan read {rows} rows, which is no number of whole partitions")
    return rows // PARTITION_ROWS
