"""The scripts that other tests hold: the rules' cases, the executor's cases, the faults and the translations."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..transpiler.corpus import read_corpus
from .grammar import ROOT


class Script(NamedTuple):
    name: str
    dialect: str
    sql: str


def rule_cases() -> Iterator[Script]:
    for path in sorted([*ROOT.glob("rules/*/*.sql"), *ROOT.glob("rules/*/cases/*.sql")]):
        for case in path.read_text(encoding="utf-8").split("-- case: ")[1:]:
            title, sql = case.split("\n", 1)
            dialect = re.search(r"-- mergelint: dialect (\w+)", sql)
            if not re.search("-- (file|before the change):", sql):
                yield Script(f"{path.relative_to(ROOT)}: {title}", dialect[1] if dialect else "snowflake", sql)


def engine_cases() -> Iterator[Script]:
    """Each block of a file, after the definitions in the blocks before it."""
    for path in sorted(ROOT.glob("tests/engine/cases/*.sql")):
        heading, text = path.read_text(encoding="utf-8").split("\n", 1)
        definitions = ""
        for number, block in enumerate(re.split(r"^----\n(?:.+\n)*", text, flags=re.MULTILINE), 1):
            if block.strip():
                yield Script(f"{path.relative_to(ROOT)}: block {number}", heading.split()[1], definitions + block)
            definitions += "".join(re.findall(r"^CREATE [^;]*;\n", block, re.MULTILINE))


def conformance_cases() -> Iterator[Script]:
    faults = (ROOT / "tests/conformance/faults.sql").read_text(encoding="utf-8").split("-- fault: ")[1:]
    for number, fault in enumerate(faults, 1):
        heading, sql = fault.split("\n", 1)
        yield Script(f"faults.sql: fault {number}", [*heading.split(), "postgres"][1], sql)
    for script in read_corpus()[0]:
        yield Script(f"translations/{script.name}.sql", script.dialect, script.sql)


def read_scripts() -> list[Script]:
    return [*rule_cases(), *engine_cases(), *conformance_cases()]
