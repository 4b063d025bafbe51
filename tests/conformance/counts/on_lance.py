"""Fragments and deletion files, from Lance's plans and its manifest. It runs in the Python that has `pylance`."""

from __future__ import annotations

import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import lance  # type: ignore[import-not-found]
import pyarrow  # type: ignore[import-not-found]

from .cases import PARTITION_ROWS, Case, Counts, Row, table


def arrow(rows: Sequence[Row]) -> Any:
    return pyarrow.Table.from_pylist([row._asdict() for row in rows])


def upsert(sales: Any, case: Case) -> Any:
    guard = "target.units <> source.units" if case.guarded else None
    return sales.merge_insert(case.keys()).when_matched_update_all(guard).when_not_matched_insert_all()


def fragments_scanned(sales: Any, case: Case) -> int:
    """merge_insert joins on columns alone. A constant filter goes to a scan, which is where lance-trino sends it."""
    if bound := case.bound("sold_on"):
        plan = sales.scanner(filter=bound, with_row_address=True).analyze_plan()
    else:
        plan = upsert(sales, case).analyze_plan(arrow(case.source_rows()))
    [scanned] = re.findall(r"fragments_scanned=(\d+)", plan)
    return int(scanned)


def count(folder: Path, cases: Sequence[Case], index: str | None) -> list[Counts]:
    first = lance.write_dataset(arrow(table()), folder / "first", max_rows_per_file=PARTITION_ROWS)
    if index:
        first.create_scalar_index("sold_on", index)
    before = {fragment.fragment_id: fragment.metadata for fragment in first.get_fragments()}
    counts = []
    for number, case in enumerate(cases):
        sales = lance.dataset(shutil.copytree(folder / "first", folder / str(number)))
        scanned = fragments_scanned(sales, case)
        changed = upsert(sales, case).execute(arrow(case.source_rows()))
        after = {fragment.fragment_id: fragment.metadata for fragment in sales.get_fragments()}
        new = [after[key] for key in after if key not in before]
        kept = [key for key in before if key in after]
        # A fragment that loses all its rows is dropped, and needs no deletion file.
        marked = [before[key].physical_rows for key in before if key not in after]
        marked += [after[key].deletion_file.num_deleted_rows for key in kept if after[key].deletion_file]
        counts.append(
            {
                "partitions": len(before),
                "scanned": scanned,
                "touched": len(marked),
                "rewritten": sum(before[key].files != after[key].files for key in kept),
                "partitions written": len(new),
                "partitions afterwards": len(after),
                "rows changed": changed["num_inserted_rows"] + changed["num_updated_rows"],
                "rows written": sum(fragment.physical_rows for fragment in new),
                "rows marked": sum(marked),
            }
        )
    return counts
