"""Files, from the metrics of delta-rs. It runs in the Python that has `deltalake`."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

from arro3.core import Array, DataType, Table  # type: ignore[import-not-found]
from deltalake import DeltaTable, write_deltalake  # type: ignore[import-not-found]

from .cases import CHANGED, PARTITIONS, Case, Counts, Row, partition, table


def arrow(rows: Sequence[Row]) -> Any:
    days = Array([(row.sold_on - date(1970, 1, 1)).days for row in rows], DataType.int32())
    return Table.from_pydict(
        {
            "id": Array([row.id for row in rows], DataType.int64()),
            "sold_on": days.cast(DataType.date32()),
            "units": Array([row.units for row in rows], DataType.int64()),
        }
    )


def count(folder: Path, cases: Sequence[Case], partitioned: bool, streamed: bool) -> list[Counts]:
    first = folder / "first"
    if partitioned:
        write_deltalake(first, arrow(table()), partition_by=["sold_on"])
    else:
        for number in range(PARTITIONS):
            write_deltalake(first, arrow(partition(number)), mode="append")
    counts = []
    for number, case in enumerate(cases):
        sales = DeltaTable(shutil.copytree(first, folder / str(number)))
        files = len(sales.file_uris())
        metrics = (
            sales.merge(
                arrow(case.source_rows()), case.on(), source_alias="s", target_alias="t", streamed_exec=streamed
            )
            .when_matched_update({"units": "s.units"}, CHANGED if case.guarded else None)
            .when_not_matched_insert_all()
            .execute()
        )
        counts.append(
            {
                "partitions": files,
                "scanned": metrics["num_target_files_scanned"],
                "rewritten": metrics["num_target_files_removed"],
                "rows changed": metrics["num_target_rows_inserted"] + metrics["num_target_rows_updated"],
                "rows written": metrics["num_output_rows"],
            }
        )
    return counts
