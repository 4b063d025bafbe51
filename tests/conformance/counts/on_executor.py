"""What `mergelint run` counts."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path

from ..engines import EngineError
from .cases import COLUMNS, PARTITION_ROWS, Case, Counts, write_csv_files


class Executor:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program
        self.folder = folder
        self.files = write_csv_files(folder)
        self.known: dict[tuple[str, Case], Counts] = {}

    def count(self, dialect: str, case: Case) -> Counts:
        if (dialect, case) not in self.known:
            self.known[dialect, case] = self.run(dialect, case)
        return self.known[dialect, case]

    def run(self, dialect: str, case: Case) -> Counts:
        script = self.folder / "load.sql"
        # The DELETE finds no row, and reports how many partitions the MERGE left.
        script.write_text(
            f"CREATE TABLE sales ({COLUMNS});\nCREATE TABLE batch ({COLUMNS});\n{case.merge()};\n"
            "DELETE FROM sales WHERE id < 0;\n"
        )
        command = [str(self.program), "run", script.name, "--dialect", dialect, "--format", "json"]
        command += ["--partition-rows", str(PARTITION_ROWS)]
        command += ["--table", f"sales={self.files['sales']}", "--table", f"batch={self.files[case.batch]}"]
        run = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        if run.returncode != 0:
            raise EngineError(f"mergelint run failed:\n{run.stdout}{run.stderr}")
        *_, merge, afterwards = json.loads(run.stdout)["statements"]
        counts = {
            "partitions": merge["partitions"]["total"],
            "scanned": merge["partitions"]["scanned"],
            "rewritten": merge["partitions"]["rewritten"],
            "partitions written": merge["partitions_written"],
            "partitions afterwards": afterwards["partitions"]["total"],
            "rows changed": merge["inserted"] + merge["updated"],
            "rows written": merge["rows_written"],
            "rows marked": merge["rows_marked_deleted"],
        }
        # A partition is marked, or updated in place, exactly where copy-on-write would rewrite it.
        copying = self.count("databricks", case) if dialect == "lance" else counts
        return {**counts, "touched": copying["rewritten"]}
