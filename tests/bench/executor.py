"""Times the MERGEs of fixtures/orders on the executor and on DuckDB, on one thread."""

from __future__ import annotations

import json
import re
import statistics
import subprocess
from pathlib import Path

from .timing import Bench, BenchError, print_row

FIXTURE = Path(__file__).parents[2] / "fixtures/orders/measure.sql"
PARTITION_ROWS = 750

DUCKDB_SPELLINGS = {
    "DATEADD(day, FLOOR(n / 625), '2018-01-01'::DATE)": "DATE '2018-01-01' + (n // 625)::INT",
    "(SELECT SEQ8() AS n FROM TABLE(GENERATOR(ROWCOUNT => 1500000)))": "range(1500000) r (n)",
    "SEQ8()": "ROW_NUMBER() OVER () - 1",
    "IFF(": "IF(",
    "CLONE orders": "AS FROM orders",
}


def repeated(rounds: int) -> str:
    """The fixture, with the part that clones and merges played several times."""
    sql = FIXTURE.read_text()
    start = sql.index("CREATE TABLE day_batch")
    return sql[:start] + sql[start:].replace("CREATE TABLE", "CREATE OR REPLACE TABLE") * rounds


def our_merges(program: Path, sql: str) -> list[tuple[str, int, float]]:
    """The target, the rows changed and the milliseconds of each MERGE."""
    flags = ["--dialect", "snowflake", "--partition-rows", str(PARTITION_ROWS), "--timing", "--format", "json"]
    run = subprocess.run([str(program), "run", "-", *flags], input=sql, stdout=subprocess.PIPE, text=True, check=True)
    merges = [statement for statement in json.loads(run.stdout)["statements"] if statement["kind"] == "merge"]
    return [(merge["target"], merge["inserted"] + merge["updated"], merge["milliseconds"]) for merge in merges]


def duckdb_merges(prefix: Path, sql: str) -> list[tuple[int, float]]:
    for ours, theirs in DUCKDB_SPELLINGS.items():
        sql = sql.replace(ours, theirs)
    # The shell's timer stops at whole milliseconds, so the engine's own clock is read around each MERGE, and once
    # more to learn what reading it costs.
    clock = "SELECT 'clock', epoch_us(now());"
    sql = re.sub(r"MERGE INTO[^;]*;", lambda merge: f"{clock}\n{clock}\n{merge[0]}\n{clock}", sql)
    command = [str(prefix / "bin/duckdb"), "-batch", "-no-init", "-bail", "-list", "-noheader"]
    script = f"SET threads = 1;\n.changes on\n{sql}"
    output = subprocess.run(command, input=script, stdout=subprocess.PIPE, text=True, check=True).stdout
    found = re.findall(r"clock\|(\d+)\n.*\nclock\|(\d+)\n.*\nchanges: +(\d+) .*\nclock\|(\d+)", output)
    return [(int(changed), (int(end) - 2 * int(start) + int(idle)) / 1000) for idle, start, changed, end in found]


def large_merges(bench: Bench) -> None:
    sql = repeated(bench.rounds)
    ours, theirs = our_merges(bench.mergelint, sql), duckdb_merges(bench.peers, sql)
    if [changed for _, changed, _ in ours] != [changed for changed, _ in theirs]:
        raise BenchError(f"the two did different work:\n{ours}\n{theirs}")
    kinds = len(ours) // bench.rounds
    times = {}
    for index, (target, _, _) in enumerate(ours[:kinds]):
        times[target] = statistics.median(time for _, _, time in ours[index::kinds])
        duckdb = statistics.median(time for _, time in theirs[index::kinds])
        measured = f"{times[target]:.2f} ms, DuckDB {duckdb:.2f}: {duckdb / times[target]:.2f} x as fast"
        print_row(f"run, {target}", measured, "0.5 x", times[target] <= 2 * duckdb)
    gain = times["by_key"] / times["by_key_and_date"]
    print_row("", f"pruning makes it {gain:.1f} x as fast", "10 x", gain >= 10)
