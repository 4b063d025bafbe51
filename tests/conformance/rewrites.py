"""Sets the pruning fixes, and the queries that `explain` prints, against real engines."""

from __future__ import annotations

import json
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from .engines import Trino
from .laid_out import LaidOut

RULES = "missing-pruning-column,missing-pruning-bound,pruning-defeated"
BATCH = 250
DATA_SETS = 10


def without_variables(script: str) -> str:
    """Databricks' script for a batch as PostgreSQL runs it, with a table of one cell for each variable."""
    for name in re.findall(r"DECLARE OR REPLACE VARIABLE (\w+)", script):
        script = re.sub(rf"DECLARE OR REPLACE VARIABLE {name} .*;\n", "", script)
        script = re.sub(rf"\b{name}\b(?! = )", f"(SELECT value FROM {name})", script)
        script = script.replace(f"SET VARIABLE {name} =", f"CREATE TEMP TABLE {name} (value) AS SELECT")
    return script.replace("CREATE OR REPLACE TEMP", "CREATE TEMP").replace("DROP TEMPORARY", "DROP")


def fixed_merges(
    program: Path, folder: Path, cases: Sequence[LaidOut], flags: Sequence[str], rules: str = RULES
) -> dict[int, str]:
    """The MERGEs that `fix` changed, by seed."""
    folder.mkdir()
    for case in cases:
        (folder / f"{case.seed}.sql").write_text(f"{case.preamble()}{case.merge};\n")
    command = [str(program), "fix", "--select", rules, "--fail-on", "never", *flags]
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    after = {case.seed: (folder / f"{case.seed}.sql").read_text()[len(case.preamble()) : -2] for case in cases}
    return {case.seed: without_variables(after[case.seed]) for case in cases if after[case.seed] != case.merge}


def answers(psql: Sequence[str], scripts: Sequence[Sequence[str]]) -> list[list[str]]:
    """Each script's output, sorted, with any error as the one word. Nothing that a script does is kept."""
    text = "".join("BEGIN;\n" + "".join(f"{s};\n" for s in script) + "ROLLBACK;\n\\echo @@\n" for script in scripts)
    run = subprocess.run(psql, input=text, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=True)
    parts = run.stdout.split("@@\n")[:-1]
    unexpected = [part for part in parts if "ERROR" in part and "second time" not in part and "not-null" not in part]
    if unexpected or len(parts) != len(scripts):
        raise RuntimeError(f"PostgreSQL refused a script: {unexpected[:1]}")
    return [["error"] if "ERROR" in part else sorted(part.splitlines()) for part in parts]


def changed_results(psql: Sequence[str], cases: Sequence[LaidOut], fixed: dict[int, str]) -> list[str]:
    """For each fix that changes a result, a script that shows it."""
    tried = [case for case in cases if case.seed in fixed]
    answers(psql, [[*case.ddl(), "COMMIT", "BEGIN"] for case in tried])
    trials = [(case, case.rows()) for case in tried for _ in range(DATA_SETS)]
    scripts = [
        [*rows, merge, f"SELECT * FROM {case.target}"]
        for case, rows in trials
        for merge in (case.merge, fixed[case.seed])
    ]
    results = answers(psql, scripts)
    answers(psql, [[f"DROP TABLE {c.target}, {c.source}, {c.lookup}", "COMMIT", "BEGIN"] for c in tried])
    shown = {
        case.seed: case.preamble() + ";\n".join([*rows, case.merge, f"-- became\n{fixed[case.seed]}"])
        for (case, rows), before, after in zip(trials, results[0::2], results[1::2])
        if before != after
    }
    return list(shown.values())


def check_safe_fixes(program: Path, psql: Sequence[str], folder: Path, seeds: range) -> bool:
    fixes = 0
    broken: list[str] = []
    for first in range(0, len(seeds), BATCH):
        cases = [LaidOut(seed) for seed in seeds[first : first + BATCH]]
        fixed = fixed_merges(program, folder / f"safe-{first}", cases, [])
        fixes += len(fixed)
        broken += changed_results(psql, cases, fixed)
    for script in broken[:5]:
        print(f"{script}\n")
    print(f"safe fixes: {fixes} of {len(seeds)} MERGEs were fixed, and {len(broken)} fixes changed a result")

    # The same data must be able to tell a bad rewrite from a good one.
    cases = [LaidOut(seed) for seed in seeds[:100]]
    caught = changed_results(psql, cases, fixed_merges(program, folder / "unsafe", cases, ["--unsafe"]))
    print(f"unsafe fixes: {len(caught)} among the first {len(cases)} MERGEs changed a result", flush=True)
    return fixes > 0 and not broken and len(caught) > 0


def check_batch_scripts(program: Path, psql: Sequence[str], folder: Path, seeds: range) -> bool:
    """Where ON equates the layout column, the script is unsafe on Databricks only for the runtime that it needs."""
    cases = [LaidOut(seed, "databricks") for seed in seeds]
    fixed = fixed_merges(program, folder / "scripts", cases, ["--unsafe"], "missing-pruning-bound")
    scripts = {seed: sql for seed, sql in fixed.items() if "CREATE TEMP" in sql}
    broken = changed_results(psql, cases, scripts)
    for script in broken[:5]:
        print(f"{script}\n")
    print(f"batch variables: {len(scripts)} of {len(seeds)} MERGEs became scripts, and {len(broken)} changed a result")
    return bool(scripts) and not broken


def queries_of(program: Path, case: LaidOut) -> list[str]:
    command = [str(program), "explain", "-", "--format", "json"]
    run = subprocess.run(
        command, input=f"{case.preamble()}{case.merge};\n", stdout=subprocess.PIPE, text=True, check=True
    )
    return [query["sql"] for query in json.loads(run.stdout)["queries"]]


def check_queries_on_trino(program: Path, psql: Sequence[str], trino: Trino, seeds: range) -> bool:
    """The queries run on Trino, and find as many rows as they do on PostgreSQL."""
    agreed = differed = 0
    for seed in seeds:
        case = LaidOut(seed, "trino")
        setup = [statement.replace(" NOT NULL", "") for statement in (*case.ddl(), *case.rows())]
        for statement in setup:
            trino.execute(statement)
        for query in queries_of(program, case):
            same = len(trino.execute(query)) == len(answers(psql, [[*setup, query]])[0])
            agreed += same
            differed += not same
    print(f"explain on trino: {agreed} of {agreed + differed} queries find as many rows as on postgres", flush=True)
    return agreed > 0 and differed == 0


def check_queries(program: Path, psql: Sequence[str], seeds: range) -> bool:
    """Where the query for repeated keys finds none, the MERGE must not fail on a duplicate match."""
    found = missed = 0
    for seed in seeds:
        case = LaidOut(seed, "postgres")
        queries = queries_of(program, case)
        for _ in range(DATA_SETS):
            setup = [*case.ddl(), *case.rows()]
            lenient = [statement.replace(" NOT NULL", "") for statement in setup]
            merged, repeated, *others = answers(psql, [[*lenient, sql] for sql in (case.merge, *queries)])
            found += sum(1 for rows in (repeated, *others) if rows)
            missed += merged == ["error"] and not repeated
    print(f"explain on postgres: {len(seeds)} MERGEs' queries found rows {found} times, and missed {missed} failures")
    return found > 0 and missed == 0
