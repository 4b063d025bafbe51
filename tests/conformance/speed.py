"""Times the MERGEs of fixtures/orders on the executor and on DuckDB, on one thread."""

from __future__ import annotations

import json
import re
import statistics
import subprocess
from pathlib import Path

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


def compare_speed(program: Path, prefix: Path, rounds: int) -> bool:
    """Prints the medians. False if the two changed different numbers of rows."""
    sql = repeated(rounds)
    ours, theirs = our_merges(program, sql), duckdb_merges(prefix, sql)
    if [changed for _, changed, _ in ours] != [changed for changed, _ in theirs]:
        print(f"the two did different work:\n{ours}\n{theirs}")
        return False
    print(f"{'MERGE':<16}{'mergelint':>12}{'DuckDB':>12}{'ratio':>8}")
    kinds = len(ours) // rounds
    for index in range(kinds):
        our_time = statistics.median(time for _, _, time in ours[index::kinds])
        their_time = statistics.median(time for _, time in theirs[index::kinds])
        print(f"{ours[index][0]:<16}{our_time:>9.2f} ms{their_time:>9.2f} ms{our_time / their_time:>8.2f}")
    return True
