"""Shows how the time and the memory of `cost` grow with a query history. Run alone, it writes one to standard output:
python3 -m bench.history RUNS [csv|jsonl] [distinct]"""

from __future__ import annotations

import csv
import json
import sys
from collections.abc import Iterator
from typing import TextIO

from .checking import write
from .growth import PROPORTIONAL
from .statements import Writer
from .timing import Bench, BenchError, Command, in_turn, print_row

LOADS = 200
ROW_BYTES = 2000


def loads() -> list[str]:
    writer = Writer(seed=5)
    tables = [writer.table() for _ in range(LOADS)]
    return [writer.merge(table, f"SELECT * FROM raw.{table.name} WHERE batch_no = :batch") for table in tables]


def rows(count: int, distinct: bool) -> Iterator[dict[str, object]]:
    """Each text is brought to ROW_BYTES by a list of literals. With `distinct`, no two have the same target."""
    statements = loads()
    for number in range(count):
        text = statements[number % LOADS]
        if distinct:
            text = text.replace("INTO mart.", f"INTO tenant_{number}.")
        batches = ", ".join(str(10**7 + number + i) for i in range(max(1, (ROW_BYTES - len(text)) // 10)))
        yield {
            "QUERY_ID": f"{number:036}",
            "QUERY_TEXT": text.replace(":batch", f"COALESCE({batches})" if distinct else f"{number} /* {batches} */"),
            "EXECUTION_STATUS": "SUCCESS" if number % 50 else "FAIL",
            "TOTAL_ELAPSED_TIME": 1000 + number * 7919 % 90_000,
            "BYTES_SCANNED": 10**9 + number,
            "BYTES_WRITTEN": 10**7,
            "ROWS_UPDATED": number % 5000,
            "PARTITIONS_SCANNED": 900,
            "PARTITIONS_TOTAL": 1000,
        }


def write_history(file: TextIO, count: int, kind: str, distinct: bool) -> None:
    table = csv.writer(file)
    for number, row in enumerate(rows(count, distinct)):
        if kind == "jsonl":
            print(json.dumps(row), file=file)
        else:
            table.writerows([row.keys(), row.values()] if number == 0 else [row.values()])


def histories(bench: Bench) -> None:
    for number, statement in enumerate(loads()):
        write(f"history/loads/load_{number}.sql", statement)
    for kind in ("csv", "jsonl"):
        commands: list[Command] = []
        for count in (5000, 50_000):
            path = f"history/runs_{count}.{kind}"
            with open(path, "w", newline="") as file:
                write_history(file, count, kind, distinct=False)
            arguments = ["cost", "--history", path, "history/loads"]
            summary = bench.report_of(*arguments)["summary"]
            if (summary["runs"], summary["statements"], summary["in_files"]) != (count, LOADS, LOADS):
                raise BenchError(f"the runs of {path} were not all given to their files: {summary}")
            commands.append([bench.mergelint, *arguments])
        small, large = (cost.cpu for cost in in_turn(commands, bench.rounds))
        little, much = (bench.megabytes(command) for command in commands)
        measured = f"{small:.0f} to {large:.0f} ms of CPU: {large / small:.1f} x; {little:.0f} to {much:.0f} MB"
        met = large <= PROPORTIONAL * small and much <= 1.5 * little
        print_row(f"cost, 5,000 to 50,000 runs, {kind}", measured, "memory stays", met)


if __name__ == "__main__":
    write_history(sys.stdout, int(sys.argv[1]), "jsonl" if "jsonl" in sys.argv else "csv", "distinct" in sys.argv)
