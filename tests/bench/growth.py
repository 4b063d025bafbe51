"""Shows how the time and the memory of `check` grow when one size of the input is ten times as large."""

from __future__ import annotations

from collections.abc import Callable

from .checking import DIALECT, clean_merges, write, write_project
from .timing import Bench, BenchError, Command, in_turn, print_row

# Ten times the input may cost this many times as much: caches hold less of it, and the timer is not exact.
PROPORTIONAL = 15
UPSERT = "WHEN MATCHED THEN UPDATE SET qty = s.qty WHEN NOT MATCHED THEN INSERT (id, qty) VALUES (s.id, s.qty)"
TOTALS = "SELECT id, SUM(qty) AS qty FROM feed GROUP BY id"


def merge(source: str, clauses: str = UPSERT, target: str = "stock") -> str:
    return f"MERGE INTO {target} t USING ({source}) s ON t.id = s.id\n{clauses};\n"


def each(pattern: str, count: int, separator: str = ", ") -> str:
    return separator.join(pattern.format(n=n, previous=n - 1) for n in range(1, count + 1))


def columns(count: int) -> str:
    changed = each("t.c{n} IS DISTINCT FROM s.c{n}", count, " OR ")
    return merge(
        f"SELECT id, {each('MAX(c{n}) AS c{n}', count)} FROM feed GROUP BY id",
        f"WHEN MATCHED AND ({changed}) THEN UPDATE SET {each('c{n} = s.c{n}', count)}\n"
        f"WHEN NOT MATCHED THEN INSERT (id, {each('c{n}', count)}) VALUES (s.id, {each('s.c{n}', count)})",
    )


def defined_columns(count: int) -> str:
    tables = [f"CREATE TABLE {name} (id INT NOT NULL, {each('c{n} INT', count)});\n" for name in ("stock", "feed")]
    return "".join(tables) + columns(count)


def ctes(count: int) -> str:
    steps = each("step{n} AS (SELECT id, qty + {n} AS qty FROM step{previous} WHERE qty > 0)", count, ",\n")
    return merge(f"WITH step0 AS ({TOTALS}),\n{steps}\nSELECT * FROM step{count}")


def clauses(count: int) -> str:
    return merge(TOTALS, each("WHEN MATCHED AND s.qty = {n} THEN UPDATE SET qty = t.qty + {n}", count, "\n"))


def joined_tables(count: int) -> str:
    tables = each("CREATE TABLE part{n} (id INT PRIMARY KEY, qty INT);\n", count, "")
    joins = each("LEFT JOIN part{n} p{n} ON p{n}.id = f.id", count, "\n")
    return tables + merge(f"SELECT f.id, f.qty + p{count}.qty AS qty FROM ({TOTALS}) f\n{joins}")


def unions(count: int) -> str:
    arms = each("SELECT id, qty FROM feed{n}", count, "\nUNION ALL ")
    return merge(f"SELECT id, SUM(qty) AS qty FROM ({arms}) u GROUP BY id")


def literal_rows(count: int) -> str:
    return merge(f"SELECT * FROM (VALUES {each('({n}, 7)', count)}) v (id, qty)")


def temporary_tables(count: int) -> str:
    steps = each("CREATE TEMP TABLE step{n} AS SELECT id, qty + 1 AS qty FROM step{previous};\n", count, "")
    return f"CREATE TEMP TABLE step0 AS {TOTALS};\n{steps}{merge(f'SELECT * FROM step{count}')}"


def loads_of_one_table(count: int) -> str:
    load = f"TRUNCATE batch;\nINSERT INTO batch {TOTALS};\n{merge('SELECT * FROM batch')}"
    return "".join(f"CREATE TABLE {name} (id INT, qty INT);\n" for name in ("feed", "batch", "stock")) + load * count


# The script of each size, and the smaller size.
SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    "bytes of MERGEs": (clean_merges, 1_000_000),
    "columns without DDL": (columns, 400),
    "columns with DDL": (defined_columns, 400),
    "CTEs": (ctes, 50),
    "WHEN clauses": (clauses, 100),
    "joined tables": (joined_tables, 50),
    "tables in a UNION": (unions, 400),
    "literal rows": (literal_rows, 5000),
    "temporary tables in a chain": (temporary_tables, 18),
    "loads of one table": (loads_of_one_table, 300),
}


def compare(bench: Bench, name: str, size: int, paths: list[str]) -> None:
    """The first path holds next to nothing: what it costs is taken off the two others."""
    for path in paths:
        report = bench.report_of("check", path, *DIALECT)
        if {merge["source_key"] for merge in report["merges"]} != {"proven"}:
            raise BenchError(f"{path} ({name}) is not analysed to the end: {report['merges'][0]}")
    commands: list[Command] = [[bench.mergelint, "check", path, *DIALECT, "--jobs", "1"] for path in paths]
    start, small, large = (cost.cpu for cost in in_turn(commands, bench.rounds))
    floor, little, much = (bench.megabytes(command) for command in commands)
    # Below these, a difference from the start is mostly noise.
    time = (large - start) / max(small - start, 0.5)
    memory = (much - floor) / max(little - floor, 2)
    measured = f"{small:.1f} to {large:.1f} ms: {time:.1f} x; {little:.0f} to {much:.0f} MB: {memory:.1f} x"
    print_row(f"{size:,} {name}", measured, f"up to {PROPORTIONAL} x", max(time, memory) <= PROPORTIONAL)


def growth(bench: Bench) -> None:
    print_row("ten times as many as", "CPU time and memory on one thread; the ratios leave out the start")
    tiny = write("growth/tiny.sql", merge(TOTALS))
    for size in (1000, 10_000):
        write_project(f"growth/files_{size}", size)
    compare(bench, "files", 1000, [tiny, "growth/files_1000", "growth/files_10000"])
    for name, (script, size) in SHAPES.items():
        paths = [write(f"growth/{script.__name__}_{count}.sql", script(count)) for count in (size, size * 10)]
        compare(bench, name, size, [tiny, *paths])
