"""Adds and removes clauses and statements, and accepts `same` only with a reason. It needs no engine."""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Iterator

from .clauses import Clause, clauses_of
from .corpus import Script, read_scripts
from .edit import Edit
from .grammar import SYMBOLS
from .judge import Judge
from .listed import EXEMPT, is_listed
from .probes import read_probes
from .program import Program
from .tokens import statements

# The least shares, of the probes and of the edits to other scripts, that must be judged.
JUDGED_PROBES = 0.6
JUDGED_EDITS = 0.6
EDITS_PER_SCRIPT = 4
PROBES_OWN_NAMES = re.compile(r"\b(id|heat|name|lit)\b")


def check_coverage(probes: list[Edit]) -> bool:
    exercised = {symbol for probe in probes for symbol in probe.clause.symbols}
    left = SYMBOLS - exercised
    faults = [f"no probe adds {symbol}, and it is not exempt" for symbol in left if not is_listed(EXEMPT, symbol)]
    faults += [f"nothing needs the exemption {each}" for each in EXEMPT if not any(re.fullmatch(each, s) for s in left)]
    for fault in sorted(faults):
        print(f"-- {fault}")
    print(f"grammar: probes add {len(exercised)} of {len(SYMBOLS)} keywords and optional parts", flush=True)
    return not faults


def is_needed(clause: Clause, statement: Clause, sql: str) -> bool:
    """The grammar does without it, but no engine does."""
    if clause.site.owner == "tableElements":
        # A table may lose one column; an alias may not.
        return sql[clause.start] != "," or "create: 'CREATE'" not in statement.symbols
    parts = {"tableElement: typeName", "createTable: tableElements", "createTable: origin"}
    return bool(clause.symbols & parts) or clause.site.owner in ("group", "transaction")


def gaps_in(clauses: list[Clause]) -> list[Clause]:
    """The grammar takes almost any words in a definition or a setting, where a clause from elsewhere is seldom SQL."""
    if any(each.symbols & {"create: 'CREATE'", "variables: 'ALTER SESSION'"} for each in clauses):
        return []
    return [each for each in clauses if each.start == each.end and each.site.owner != "tableElement"]


def random_edit(script: Script, probes: list[Edit], rng: random.Random) -> Edit | None:
    """Removes what the script has, or adds a probe's clause or statement where the grammar allows it."""
    whole, *clauses = clauses_of(rng.choice(statements(script.sql)))
    present = [clause for clause in clauses if clause.symbols and not is_needed(clause, whole, script.sql)]
    kind = rng.choice(["remove statement", "add statement", *["remove clause", "add clause"] * 2])
    if kind == "remove statement":
        return Edit(script.name, script.dialect, script.sql, whole)
    if kind == "remove clause":
        return Edit(script.name, script.dialect, script.sql, rng.choice(present)) if present else None
    places = [whole] if kind == "add statement" else gaps_in([whole, *clauses])
    sites = {place.site for place in places}
    fitting = [probe for probe in probes if probe.clause.site in sites and not PROBES_OWN_NAMES.search(probe.text)]
    if not fitting:
        return None
    probe = rng.choice(fitting)
    at = rng.choice([place.start for place in places if place.site is probe.clause.site])
    end = ";\n" if kind == "add statement" else " "
    sql = f"{script.sql[:at]} {probe.text}{end}{script.sql[at:]}"
    return Edit(script.name, script.dialect, sql, probe.clause._replace(start=at + 1, end=at + 1 + len(probe.text)))


def random_edits(program: Program, scripts: list[Script], probes: list[Edit], seed: int) -> Iterator[Edit]:
    for script in scripts:
        rng = random.Random(f"edits {seed} {script.name}")
        if program.verify(script.dialect, script.sql, script.sql) == "same":
            yield from filter(None, (random_edit(script, probes, rng) for _ in range(EDITS_PER_SCRIPT)))


def report(name: str, outcomes: Counter[str], least_judged: float) -> bool:
    kinds = ("different", "unknown", "harmless", "idle", "not judged", "wrong")
    total = sum(outcomes.values())
    print(f"{name}: {total} edits; " + ", ".join(f"{outcomes[kind]} {kind}" for kind in kinds), flush=True)
    is_enough = total - outcomes["not judged"] >= least_judged * total and outcomes["different"] > 0.1 * total
    if not is_enough:
        print("-- too few edits were judged")
    return is_enough and not outcomes["wrong"]


def check_clause_edits(program: Program, seed: int, most_scripts: int) -> bool:
    probes = read_probes()
    judge = Judge(program)
    passed = check_coverage(probes)
    passed &= report("probes", Counter(judge.outcome(probe, is_probe=True) for probe in probes), JUDGED_PROBES)
    scripts = [script for script in read_scripts() if statements(script.sql)]
    # Each script is seeded by its name, so a new test case changes no edit to another.
    scripts = sorted(scripts, key=lambda script: random.Random(f"{seed} {script.name}").random())[:most_scripts]
    outcomes = Counter(judge.outcome(edit, is_probe=False) for edit in random_edits(program, scripts, probes, seed))
    if sum(outcomes.values()) <= len(scripts):
        print("-- too few scripts are the same as themselves")
        passed = False
    return report(f"{len(scripts)} scripts of the tests", outcomes, JUDGED_EDITS) and passed
