"""Runs cases on `mergelint run`."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path

from .model import Case, Outcome


def run_cases(program: Path, folder: Path, flags: Sequence[str], cases: Sequence[Case]) -> list[Outcome]:
    script = folder / "cases.sql"
    script.write_text("".join(case.script() + "".join(f"{s};\n" for s in case.teardown) for case in cases))
    command = [str(program), "run", script.name, "--keep-going", "--format", "json", *flags]
    output = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True).stdout
    results = iter(json.loads(output)["statements"])
    outcomes = []
    for case in cases:
        own = [next(results) for _ in range(len(case.setup) + 2 + len(case.teardown))]
        merge, query = own[len(case.setup) : len(case.setup) + 2]
        error = next((result["error"] for result in own if "error" in result), None)
        rows = sorted("|".join("NULL" if cell is None else cell for cell in row) for row in query.get("rows", []))
        if error is None:
            changed = merge["inserted"] + merge["updated"] + merge["deleted"]
            outcomes.append(Outcome(None, changed, rows, merge["nondeterministic"]))
        else:
            known = error["code"] in ("multi-match", "constraint")
            outcomes.append(Outcome(error["code"] if known else f"{error['code']}: {error['message']}", None, rows))
    return outcomes
