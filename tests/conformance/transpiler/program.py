"""The commands of mergelint that the comparison uses."""

from __future__ import annotations

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .rows import Row
from .runners import Rejected


class Refused(Exception):
    """`transpile` gave a reason, exit status 1 and no SQL."""


@dataclass(frozen=True)
class Translation:
    sql: str
    notes: str


@dataclass(frozen=True)
class Mergelint:
    path: Path

    def call(self, command: str, sql: str, *flags: str) -> subprocess.CompletedProcess[str]:
        # In a folder of its own, where no other file's DDL is found.
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "script.sql").write_text(sql, encoding="utf-8")
            arguments = [str(self.path), command, "script.sql", *flags]
            return subprocess.run(arguments, cwd=folder, capture_output=True, encoding="utf-8")

    def transpile(self, sql: str, source: str, target: str, accepts: bool = True) -> Translation:
        flags = ["--accept", "all"] if accepts else []
        run = self.call("transpile", sql, "--from", source, "--to", target, *flags)
        if run.returncode == 0 and run.stdout:
            return Translation(run.stdout, run.stderr)
        if run.returncode == 1 and run.stderr and not run.stdout:
            raise Refused(run.stderr.strip())
        raise Rejected(f"transpile neither translated nor refused (exit status {run.returncode}): {run.stderr}")

    def run(self, dialect: str, sql: str) -> list[Row]:
        run = self.call("run", sql, "--dialect", dialect, "--format", "json")
        results = json.loads(run.stdout)["statements"]
        for result in results:
            if "error" in result:
                raise Rejected(f"line {result['error']['line']}: {result['error']['message']}")
            if result.get("nondeterministic"):
                raise Rejected(f"line {result['line']}: the engine is free to give another result")
        rows: list[Row] = results[-1]["rows"]
        return rows

    def require_valid_merges(self, dialect: str, sql: str) -> None:
        run = self.call("check", sql, "--dialect", dialect, "--select", "invalid-merge", "--fail-on", "info")
        if run.returncode != 0:
            raise Rejected(run.stdout + run.stderr)
