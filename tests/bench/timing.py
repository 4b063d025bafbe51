"""Times whole processes, and prints the rows of the report."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Union

Command = Sequence[Union[str, Path]]


class BenchError(Exception):
    """A program did not do the work that it was to be timed on."""


@dataclass(frozen=True)
class Bench:
    mergelint: Path
    squawk: Path
    # The prefix that holds sqlglot's Python, DuckDB and GNU time.
    peers: Path
    rounds: int

    def report_of(self, *arguments: str | Path) -> Any:
        run = subprocess.run([self.mergelint, *arguments, "--format", "json"], capture_output=True, text=True)
        if run.returncode not in (0, 1):
            raise BenchError(f"mergelint {' '.join(map(str, arguments))} failed: {run.stderr}")
        return json.loads(run.stdout)

    def megabytes(self, command: Command) -> float:
        """The peak of resident memory. A child of this process would count this process's memory too."""
        timed = [self.peers / "bin/time", "--format", "%M", *command]
        run = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        return int(run.stderr.split()[-1]) / 1024


@dataclass(frozen=True)
class Cost:
    """In milliseconds. `cpu` is summed over all threads."""

    wall: float
    cpu: float


def run_once(command: Command) -> Cost:
    # A pipe, since grep stops at the first match if it writes to /dev/null.
    reader, writer = os.pipe()
    outputs = [(os.POSIX_SPAWN_DUP2, writer, descriptor) for descriptor in (1, 2)]
    start = time.perf_counter()
    process = os.posix_spawnp(command[0], tuple(command), os.environ, file_actions=outputs)
    os.close(writer)
    with open(reader, "rb") as pipe:
        output = pipe.read()
    _, status, usage = os.wait4(process, 0)
    wall = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise BenchError(f"{command[0]} failed: {output[-2000:].decode(errors='replace')}")
    return Cost(wall * 1000, (usage.ru_utime + usage.ru_stime) * 1000)


def in_turn(commands: Sequence[Command], rounds: int) -> list[Cost]:
    """The median cost of each command. They take turns, so that a busy moment slows all alike."""
    costs = [[run_once(command) for command in commands] for _ in range(rounds)]
    return [
        Cost(statistics.median(cost.wall for cost in own), statistics.median(cost.cpu for cost in own))
        for own in zip(*costs)
    ]


def print_row(work: str, measured: str, goal: str = "", met: bool | None = None) -> None:
    verdict = {True: "met", False: "MISSED", None: ""}[met]
    print(f"{work:<34}{measured:<68}{goal:<18}{verdict}".rstrip(), flush=True)
