"""Each engine in each way that it is set up, and where it is known to differ from the executor."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from . import on_duckdb, on_trino, other_python
from .cases import Case, Counts, Form

# DuckDB's default for dynamic_or_filter_threshold.
DUCKDB_LISTED_ROWS = 50
# delta-rs 1.5.0 cannot skip by IN, but its planner turns a list this short into equalities.
DELTA_LISTED_VALUES = 3


@dataclass(frozen=True)
class Difference:
    """Where it applies, the engine must give what the executor counts for another form, or in another dialect.

    docs/measurements.md names each. One that no case shows fails the suite, so that it leaves the docs too.
    """

    reason: str
    measure: str
    applies: Callable[[Case], bool]
    form: Form | None = None
    dialect: str | None = None

    def counted_as(self, dialect: str, case: Case) -> tuple[str, Case]:
        return self.dialect or dialect, replace(case, form=self.form or case.form)


@dataclass(frozen=True)
class Setup:
    engine: str
    detail: str
    dialect: str
    # Takes the engine's prefix and an empty folder.
    count: Callable[[Path, Path, Sequence[Case]], list[Counts]]
    differences: Sequence[Difference] = ()
    # The cases that run without --full or --only.
    quick: Callable[[Case], bool] = lambda _: True


def compares_day(case: Case) -> bool:
    return case.form is Form.COLUMN


def joins_many_rows(case: Case) -> bool:
    return compares_day(case) and len(case.source_rows()) > DUCKDB_LISTED_ROWS


def lists_many_days(case: Case) -> bool:
    return case.lists_days and len(case.days()) > DELTA_LISTED_VALUES


def has_bound(case: Case) -> bool:
    return case.bound("sold_on") is not None


def has_hardest_batch(case: Case) -> bool:
    return case.batch == "a late row among many"


delta = partial(other_python.count, "on_delta")
lance = partial(other_python.count, "on_lance")
LONG_LIST = Difference(
    f"a list of over {DELTA_LISTED_VALUES} values skips no file", "scanned", lists_many_days, Form.KEY
)

# Each engine comes first as the executor models it, so that the executor's side of a difference is checked too.
SETUPS = [
    Setup("delta", "streamed source", "databricks", partial(delta, partitioned=False, streamed=True), [LONG_LIST]),
    Setup(
        "delta",
        "source in memory",
        "databricks",
        partial(delta, partitioned=False, streamed=False),
        [LONG_LIST, Difference("it derives a range from the source", "scanned", compares_day, Form.RANGE)],
        quick=has_hardest_batch,
    ),
    Setup(
        "delta",
        "source in memory, partitioned table",
        "databricks",
        partial(delta, partitioned=True, streamed=False),
        [LONG_LIST, Difference("it derives a list from the source", "scanned", compares_day, Form.LIST)],
        quick=has_hardest_batch,
    ),
    Setup(
        "duckdb",
        "dynamic_or_filter_threshold raised",
        "duckdb",
        partial(on_duckdb.count, setting="SET dynamic_or_filter_threshold = 10000"),
    ),
    Setup(
        "duckdb",
        "defaults",
        "duckdb",
        on_duckdb.count,
        [
            Difference(
                f"over {DUCKDB_LISTED_ROWS} source rows give only a range", "scanned", joins_many_rows, Form.RANGE
            )
        ],
    ),
    Setup("lance", "zone map", "lance", partial(lance, index="ZONEMAP")),
    Setup(
        "lance",
        "no index",
        "lance",
        partial(lance, index=None),
        [Difference("a filter skips no fragment", "scanned", has_bound, Form.KEY)],
    ),
    Setup(
        "trino",
        "Iceberg",
        "trino",
        on_trino.count,
        [Difference("it writes delete files, and copies no row", "rows written", lambda _: True, dialect="lance")],
        # It would double the suite's time.
        quick=lambda _: False,
    ),
]
