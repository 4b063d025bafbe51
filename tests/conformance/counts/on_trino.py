"""Iceberg's files, from Trino's plan and the snapshot's summary."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from ..engines import EngineError, Trino, trino_client
from .cases import BATCHES, COLUMNS, Case, Counts, Row, table, whole_partitions

LATEST = 'SELECT snapshot_id, summary FROM "sales$snapshots" ORDER BY committed_at DESC LIMIT 1'
TARGET_SCAN = re.compile(r"Scan\w*\[table = lake:cases\.sales\$.*?\bInput: (\d+) rows", re.DOTALL)


def insert(trino: Trino, name: str, rows: Sequence[Row]) -> None:
    """One text is planned far sooner than as many rows of VALUES."""
    text = " ".join(",".join(map(str, row)) for row in rows)
    trino.execute(
        f"INSERT INTO {name} SELECT CAST(cell[1] AS BIGINT), CAST(cell[2] AS DATE), CAST(cell[3] AS BIGINT)"
        f" FROM (SELECT split(line, ',') AS cell FROM UNNEST(split('{text}', ' ')) AS lines (line))"
    )


def merge(trino: Trino, case: Case) -> Counts:
    [[plan]] = trino.execute(f"EXPLAIN ANALYZE {case.merge()}")
    [[_, summary]] = trino.execute(LATEST)
    scan = TARGET_SCAN.search(plan)
    if not scan:
        raise EngineError(f"the plan has no scan of the target:\n{plan}")
    return {
        "scanned": whole_partitions(int(scan[1])),
        # A file that loses all its rows is dropped, and needs no delete file.
        "touched": int(summary.get("added-delete-files", 0)) + int(summary.get("deleted-data-files", 0)),
        "rows written": int(summary["added-records"]),
    }


def count(prefix: Path, folder: Path, cases: Sequence[Case]) -> list[Counts]:
    with trino_client(prefix, folder) as trino:
        # By default the scan does not wait for the source's values, and what it skips is a matter of timing.
        trino.opener.addheaders.append(("X-Trino-Session", "lake.dynamic_filtering_wait_timeout=1m"))
        trino.execute(f"CREATE TABLE sales ({COLUMNS}) WITH (partitioning = ARRAY['sold_on'])")
        insert(trino, "sales", table())
        [[snapshot, summary]] = trino.execute(LATEST)
        counts, loaded = [], None
        for case in cases:
            if case.batch != loaded:
                trino.execute("DROP TABLE IF EXISTS batch")
                trino.execute(f"CREATE TABLE batch ({COLUMNS})")
                insert(trino, "batch", BATCHES[case.batch])
                loaded = case.batch
            counts.append({"partitions": int(summary["total-data-files"]), **merge(trino, case)})
            trino.execute(f"CALL lake.system.rollback_to_snapshot('cases', 'sales', {snapshot})")
        return counts
