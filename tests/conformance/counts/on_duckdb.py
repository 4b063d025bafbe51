"""Row groups, from DuckDB's profile and its storage."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..engines import EngineError
from .cases import COLUMNS, PARTITION_ROWS, Case, Counts, whole_partitions, write_csv_files

ROW_GROUPS = "SELECT COUNT(DISTINCT row_group_id) FROM pragma_storage_info('sales')"


def rows_scanned(operator: dict[str, Any]) -> int:
    own = operator["operator_rows_scanned"] if operator["extra_info"].get("Table", "").endswith("sales") else 0
    return int(own) + sum(map(rows_scanned, operator["children"]))


def count(prefix: Path, folder: Path, cases: Sequence[Case], setting: str = "") -> list[Counts]:
    files = write_csv_files(folder)
    counts = []
    for number, case in enumerate(cases):
        script = f"""
            SET threads = 1; {setting};
            ATTACH 'case_{number}.db' AS shop (ROW_GROUP_SIZE {PARTITION_ROWS}); USE shop;
            CREATE TABLE sales ({COLUMNS}); COPY sales FROM '{files["sales"].name}' (HEADER);
            CREATE TABLE batch ({COLUMNS}); COPY batch FROM '{files[case.batch].name}' (HEADER);
            CHECKPOINT;
            {ROW_GROUPS};
            SET enable_profiling = 'json'; SET profiling_output = 'profile.json';
            {case.merge()} RETURNING 1;
            PRAGMA disable_profiling;
            {ROW_GROUPS} WHERE has_updates;
        """
        command = [str(prefix / "bin/duckdb"), "-batch", "-bail", "-no-init", "-list", "-noheader"]
        run = subprocess.run(command, input=script, cwd=folder, capture_output=True, text=True)
        if run.returncode != 0:
            raise EngineError(run.stderr)
        before, *changed, updated = run.stdout.split()
        profile = json.loads((folder / "profile.json").read_text())
        counts.append(
            {
                "partitions": int(before),
                "scanned": whole_partitions(sum(map(rows_scanned, profile["children"]))),
                "touched": int(updated),
                "rows changed": len(changed),
            }
        )
    return counts
