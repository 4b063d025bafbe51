"""Calls a module's `count` in another Python. delta-rs and Lance are libraries, each in an environment of its own."""

from __future__ import annotations

import importlib
import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from ..engines import EngineError
from .cases import Case, Counts, Form


def count(module: str, prefix: Path, folder: Path, cases: Sequence[Case], **settings: object) -> list[Counts]:
    request = json.dumps([module, str(folder), [(case.batch, case.form.name) for case in cases], settings])
    command = [str(prefix / "bin/python"), "-B", "-E", "-s", "-m", __name__]
    run = subprocess.run(command, input=request, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    if run.returncode != 0:
        raise EngineError(f"{module} ended with status {run.returncode}:\n{run.stderr}")
    counts: list[Counts] = json.loads(run.stdout)
    return counts


def serve() -> None:
    module, folder, names, settings = json.load(sys.stdin)
    cases = [Case(batch, Form[form]) for batch, form in names]
    json.dump(importlib.import_module(f".{module}", __package__).count(Path(folder), cases, **settings), sys.stdout)


if __name__ == "__main__":
    serve()
