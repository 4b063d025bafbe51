"""Runs the shell steps of action.yml as a runner with an empty cache would. Arguments are inputs, as NAME=VALUE."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml  # type: ignore[import-untyped, unused-ignore]

ROOT = Path(__file__).resolve().parents[2]


def main() -> int:
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    inputs = {name: spec["default"] for name, spec in action["inputs"].items()}
    for argument in sys.argv[1:]:
        name, value = argument.split("=", 1)
        inputs[name] = value
    for step in action["runs"]["steps"]:
        if "run" not in step:
            continue
        with tempfile.NamedTemporaryFile("r") as outputs:
            environment = {**os.environ, "GITHUB_ACTION_PATH": str(ROOT), "GITHUB_OUTPUT": outputs.name}
            for name, value in step.get("env", {}).items():
                environment[name] = re.sub(r"\$\{\{ inputs\.(\w+) \}\}", lambda found: inputs[found[1]], value)
            ran = subprocess.run(
                ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]], env=environment
            )
            print(outputs.read(), end="", flush=True)
        if ran.returncode != 0:
            return ran.returncode
    return 0


if __name__ == "__main__":
    sys.exit(main())
