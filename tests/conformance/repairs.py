"""Repairs loads with `fix`, and sets what a real engine does with the result against a plain model."""

from __future__ import annotations

import random
import subprocess
from collections.abc import Sequence
from pathlib import Path

Row = tuple[int | None, int | None, int | None]

TABLES = "CREATE TABLE bin (id INT, day INT, qty INT);\nCREATE TABLE tally (id INT, day INT, qty INT);\n"
CLAUSES = """WHEN MATCHED THEN UPDATE SET day = s.day, qty = s.qty
WHEN NOT MATCHED THEN INSERT (id, day, qty) VALUES (s.id, s.day, s.qty);
"""
SOURCES = {
    "--keep-latest=day": "tally",
    "--widen-key": "(SELECT id, day, MAX(qty) AS qty FROM tally GROUP BY id, day)",
}


def latest(target: list[Row], source: list[Row]) -> list[Row]:
    """The greatest day wins, then the least qty; NULL loses both times. A NULL id matches nothing."""
    winners: dict[int, Row] = {}
    for row in sorted(source, key=lambda row: (row[1] is None, -(row[1] or 0), row[2] is None, row[2] or 0)):
        if row[0] is not None:
            winners.setdefault(row[0], row)
    kept = [row for row in target if row[0] not in winners]
    return [*kept, *winners.values(), *(row for row in source if row[0] is None)]


def widened(target: list[Row], source: list[Row]) -> list[Row]:
    groups = {row[:2] for row in source}
    incoming = [
        (*key, max((row[2] for row in source if row[:2] == key and row[2] is not None), default=None)) for key in groups
    ]
    return [*(row for row in target if row[:2] not in groups), *incoming]


def cells(row: Row, separator: str) -> str:
    return separator.join("NULL" if cell is None else str(cell) for cell in row)


def check_repairs(program: Path, dialect: str, client: Sequence[str | Path], scratch: Path, seeds: range) -> bool:
    differing = 0
    for (flag, source_sql), model in zip(SOURCES.items(), (latest, widened)):
        path = scratch / "repaired.sql"
        path.write_text(f"MERGE INTO bin t\nUSING {source_sql} s\nON t.id = s.id\n{CLAUSES}")
        subprocess.run([program, "fix", path, "--dialect", dialect, flag], check=True, capture_output=True, cwd=scratch)
        script = f"BEGIN;\n{TABLES}"
        expected: list[str] = []
        for seed in seeds:
            rng = random.Random(seed)
            values = [None, 1, 2, 3]
            target: list[Row] = [(key, rng.choice(values), 9) for key in rng.sample([1, 2, 3], 2)]
            source: list[Row] = [(rng.choice(values), rng.choice(values), rng.choice(values)) for _ in range(6)]
            for table, rows in (("bin", target), ("tally", source)):
                listed = ", ".join(f"({cells(row, ', ')})" for row in rows)
                script += f"DELETE FROM {table};\nINSERT INTO {table} VALUES {listed};\n"
            shown = " || '/' || ".join(f"COALESCE(CAST({name} AS TEXT), 'NULL')" for name in ("id", "day", "qty"))
            script += f"{path.read_text()}SELECT 'row {seed} ' || {shown} FROM bin;\n"
            expected += (f"row {seed} {cells(row, '/')}" for row in model(target, source))
        done = subprocess.run(client, input=script + "ROLLBACK;\n", text=True, capture_output=True, check=False)
        found = [line for line in done.stdout.splitlines() if line.startswith("row ")]
        if sorted(found) != sorted(expected):
            differing += 1
            print(f"{dialect}: {flag} differs in {sorted(set(found) ^ set(expected))[:5]}")
            print(path.read_text() + done.stderr)
    print(f"{dialect}: {len(SOURCES) - differing} of {len(SOURCES)} repairs hold on {len(seeds)} sets of rows")
    return differing == 0
