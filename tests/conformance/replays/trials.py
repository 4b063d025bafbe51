"""Rows to build a model on, and how results are read."""

from __future__ import annotations

import json
import random
import subprocess
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

Rows = list[dict[str, Any]]

# The time at which the executor runs a replay.
NOW = datetime(2025, 6, 15, 12, 34, 56)
SOURCES = """sources:
  - name: raw
    schema: main
    tables:
      - name: picks
        columns: [{name: pick_id, data_tests: [unique, not_null]}]
      - name: trees
        columns: [{name: tree_id, data_tests: [unique, not_null]}]
"""


@dataclass
class Trial:
    name: str
    model: str
    # Both are SQL over the tables main_picks and main_trees.
    set_up: str
    later: str
    witness: dict[str, Any] | None = None


def duckdb(client: Path, database: Path | str, script: str) -> list[Rows]:
    """The result of each query."""
    text = subprocess.run(
        [client, "-batch", "-bail", "-no-init", "-json", database],
        input=script,
        text=True,
        stdout=subprocess.PIPE,
        check=True,
    ).stdout.replace("[{]", "[]")
    results = []
    while text := text.lstrip():
        rows, end = json.JSONDecoder().raw_decode(text)
        results.append(rows)
        text = text[end:]
    return results


def plain(cell: object) -> str:
    try:
        return str(round(float(str(cell)), 6))
    except ValueError:
        return str(cell).removesuffix(" 00:00:00")


def shown_rows(table: dict[str, Any], rows: Rows) -> tuple[list[list[str]], list[list[str]]]:
    """A witness's table, and the real rows in its columns."""
    real = [[plain(row[column]) for column in table["columns"]] for row in rows]
    return sorted([plain(cell) for cell in row] for row in table["rows"]), sorted(real)


def random_trials(name: str, model: str) -> list[Trial]:
    """Forty days of picks up to yesterday morning, and then some more, in order."""
    trials = []
    for seed in range(2):
        rng = random.Random(f"{name} {seed}")
        hours = sorted([*rng.sample(range(31, 960), 30), *rng.sample(range(27, 31), 2)], reverse=True)
        hours += sorted(rng.sample(range(1, 27), 8 * seed), reverse=True)
        inserts = [
            f"INSERT INTO main_picks VALUES ({i}, {rng.randint(1, 4)}, '{rng.choice('ab')}', {rng.randint(1, 9)}, "
            f"'{NOW - timedelta(hours=hour)}');\n"
            for i, hour in enumerate(hours)
        ]
        tables = (
            "CREATE TABLE main_picks (pick_id INT, tree_id INT, grade TEXT, kg INT, picked_at TIMESTAMP);\n"
            "CREATE TABLE main_trees AS FROM (VALUES (1, 'east'), (2, 'east'), (3, 'west')) t(tree_id, field);\n"
        )
        trials.append(Trial(name, model, tables + "".join(inserts[:32]), "".join(inserts[32:])))
    return trials
