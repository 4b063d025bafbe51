"""Times `check` on whole projects of the shapes that teams have, at two sizes."""

from __future__ import annotations

from collections.abc import Callable

from .checking import against, our_check, squawk_check, write
from .statements import Writer
from .timing import Bench, BenchError, Command, in_turn, print_row

PROPORTIONAL = 13
READINGS = [f"reading_{n}" for n in range(12)]


def gauges(name: str, layout: str = "") -> str:
    readings = "".join(f", {column} TEXT" for column in READINGS)
    return f"CREATE TABLE {name} (gauge INT NOT NULL, built DATE NOT NULL, heard TIMESTAMP{readings}){layout};\n"


def load(target: str) -> str:
    columns = ["gauge", "built", "heard", *READINGS]
    return (
        f"MERGE INTO {target} g USING (\n  SELECT * FROM {target}_feed\n"
        "  QUALIFY ROW_NUMBER() OVER (PARTITION BY gauge ORDER BY heard DESC) = 1\n) f ON g.gauge = f.gauge\n"
        f"WHEN MATCHED THEN UPDATE SET {', '.join(f'{column} = f.{column}' for column in columns[2:])}\n"
        f"WHEN NOT MATCHED THEN INSERT ({', '.join(columns)}) VALUES (f.{', f.'.join(columns)});\n"
    )


def clustered(root: str, files: int) -> None:
    years = [f"SELECT gauge, MAX(level) FROM flood_{year} WHERE level > 250 GROUP BY gauge" for year in range(20)]
    for number in range(files):
        name, folder = f"river_{number // 10}", f"{root}/basin_{number // 10 % 50}"
        if number % 10 == 0:
            text = load(name)
        elif number % 10 == 1:
            text = gauges(name, " CLUSTER BY (built)") + gauges(f"{name}_feed")
        else:
            text = f"CREATE VIEW peaks_{number} AS\n" + "\nUNION ALL\n".join(years) + ";\n"
        write(f"{folder}/job_{number}.sql", text)


def tenants(root: str, schemas: int) -> None:
    for number in range(schemas):
        name = f"board_{number}.river"
        write(f"{root}/board_{number}/tables.sql", gauges(name) + gauges(f"{name}_feed"))
        write(f"{root}/board_{number}/nightly.sql", load(name))


def migrations(root: str, count: int) -> None:
    write(f"{root}/V1__tables.sql", gauges("river") + gauges("river_feed") + "ALTER TABLE river ADD trial_1 INT;")
    for number in range(2, count + 1):
        change = f"ALTER TABLE river DROP COLUMN trial_{number - 1};\nALTER TABLE river ADD trial_{number} INT;\n"
        write(f"{root}/V{number}__trial.sql", change + ("" if number % 4 else load("river")))


def write_models(root: str, count: int) -> list[str]:
    """Every other model merges the one before it. Gives each one's entry for a properties file."""
    write(f"{root}/dbt_project.yml", "name: rivers\n")
    for number in range(count):
        merging = (
            "{{ config(unique_key='gauge', materialized='incremental') }}\n"
            f"SELECT * FROM {{{{ ref('river_{number - 1}') }}}}\n"
            "{% if is_incremental() %}WHERE heard > (SELECT MAX(heard) FROM {{ this }}){% endif %}\n"
        )
        text = merging if number % 2 else f"SELECT gauge, heard, reading_0 FROM telemetry.raw_{number}\n"
        write(f"{root}/models/basin_{number % 40}/river_{number}.sql", text)
    columns = "".join(f"  - {{name: {column}, description: As the gauge sent it.}}\n" for column in READINGS)
    key = "  - {name: gauge, data_tests: [not_null, unique]}\n"
    return [f"- name: river_{number}\n  columns:\n{key}{columns}" for number in range(count)]


def many_yaml(root: str, models: int) -> None:
    for number, entry in enumerate(write_models(root, models)):
        write(f"{root}/models/basin_{number % 40}/river_{number}.yml", f"models:\n{entry}")


def one_yaml(root: str, models: int) -> None:
    write(f"{root}/models/rivers.yml", "models:\n" + "".join(write_models(root, models)))


SHAPES: dict[str, Callable[[str, int], None]] = {
    "files with clustered targets": clustered,
    "schemas with the same tables": tenants,
    "migrations of one table": migrations,
    "models, each with its YAML": many_yaml,
    "models in one YAML": one_yaml,
}


def check_of(bench: Bench, shape: Callable[[str, int], None], size: int) -> Command:
    root = f"{shape.__name__}_{size}"
    shape(root, size)
    summary = bench.report_of("check", root, "--select", "unparsed-merge")["summary"]
    if summary["skipped"] or summary["analysed"] < size // 10:
        raise BenchError(f"the MERGEs of {root} were not analysed: {summary}")
    return [bench.mergelint, "check", root]


def shapes(bench: Bench) -> None:
    for name, shape in SHAPES.items():
        small, large = in_turn([check_of(bench, shape, 200), check_of(bench, shape, 2000)], bench.rounds)
        measured = f"CPU {small.cpu:.0f} ms, and {large.cpu:.0f} for 2,000: {large.cpu / small.cpu:.1f} x"
        print_row(f"200 {name}", measured, f"{PROPORTIONAL} x", large.cpu <= PROPORTIONAL * small.cpu)
    # squawk cannot parse QUALIFY or CLUSTER BY, and its errors are cheapest to print in this format.
    peer: Command = [bench.squawk, "--reporter", "gcc", "clustered_2000/*/*.sql"]
    ours, squawk = in_turn([check_of(bench, clustered, 2000), peer], bench.rounds)
    print_row("2,000 files, clustered targets", against(ours, "squawk", squawk), "no more CPU", ours.cpu <= squawk.cpu)


def dense(bench: Bench) -> None:
    writer = Writer(seed=4)
    for number in range(100):
        write(f"dense/loads_{number}.sql", "\n".join(writer.clean_merge(writer.table()) for _ in range(18)))
    ours, squawk = in_turn([our_check(bench, "dense"), squawk_check(bench, "dense/*.sql")], bench.rounds)
    print_row("check, 100 files of 1,800 MERGEs", against(ours, "squawk", squawk), "1 x", ours.wall <= squawk.wall)
