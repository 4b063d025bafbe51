"""Runs trials with dbt on DuckDB, each as a model of its own in one project."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from pathlib import Path

from .trials import NOW, Rows, Trial, duckdb


def pinned(model: str, number: int) -> str:
    """The model at the executor's time, reading its trial's own tables."""
    model = re.sub(r"\{\{ source\('raw', '(\w+)'\) \}\}", rf"t{number}_\1", model)
    return model.replace("current_date", f"date '{NOW.date()}'").replace("localtimestamp", f"timestamp '{NOW}'")


def run(trials: list[Trial], prefix: Path, adapter: Path, client: Path) -> list[tuple[Trial, Rows, Rows]]:
    """Each trial with its table after a second run, and after a full refresh."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        database = folder / "orchard.duckdb"
        (folder / "models").mkdir()
        (folder / "dbt_project.yml").write_text(
            "name: orchard\nprofile: orchard\nflags: {send_anonymous_usage_stats: false}\n"
        )
        (folder / "profiles.yml").write_text(
            f"orchard: {{target: a, outputs: {{a: {{type: duckdb, path: {database}}}}}}}\n"
        )
        # The adapter asks for its own version, which a checkout does not have.
        (folder / "dbt_duckdb-0.0.0.dist-info").mkdir()
        (folder / "dbt_duckdb-0.0.0.dist-info/METADATA").write_text("Name: dbt-duckdb\nVersion: 0.0.0\n")
        for number, trial in enumerate(trials):
            (folder / f"models/m{number}.sql").write_text(pinned(trial.model, number))

        def execute(scripts: list[str]) -> None:
            own = (
                re.sub(rf"CREATE TABLE {trials[number].name} [^;]*;", "", script).replace("main_", f"t{number}_")
                for number, script in enumerate(scripts)
            )
            duckdb(client, database, "".join(own))

        def dbt_run(*flags: str) -> list[Rows]:
            command = [str(prefix / "bin/dbt"), "--quiet", "run", *flags]
            subprocess.run(command, cwd=folder, env={**os.environ, "PYTHONPATH": f"{adapter}:{folder}"}, check=True)
            return duckdb(client, database, "".join(f"FROM m{number};" for number in range(len(trials))))

        execute([trial.set_up for trial in trials])
        dbt_run()
        execute([trial.later for trial in trials])
        return list(zip(trials, dbt_run(), dbt_run("--full-refresh"), strict=True))
