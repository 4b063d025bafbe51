"""Runs a whole script in a database of its own, and gives the rows of its last statement."""

from __future__ import annotations

import contextlib
import csv
import io
import os
import re
import subprocess
import tempfile
import threading
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path

from .. import engines
from .rows import Row

REAL = ("postgres", "duckdb", "trino")
NULL = "<null>"
MARK = "<last statement>"
TOKEN = re.compile(
    r"""(?P<blank>\s+|--[^\n]*|/\*.*?\*/) | [eE]'(?:[^'\\]|\\.|'')*' | '[^']*' | "[^"]*" | (\$\w*\$).*?\2 | \w+ | .""",
    re.DOTALL | re.VERBOSE,
)


class Rejected(Exception):
    """A statement of the script failed."""


def statements_of(sql: str) -> list[str]:
    """For the dialects of the real engines. Each statement keeps the comments before and inside it."""
    statements, start, has_code = [], 0, False
    for token in TOKEN.finditer(sql):
        if token[0] == ";":
            if has_code:
                statements.append(sql[start : token.start()])
            start, has_code = token.end(), False
        elif not token["blank"]:
            has_code = True
    return [*statements, sql[start:]] if has_code else statements


def through_client(command: Sequence[str | Path], echo: str, statements: Sequence[str]) -> list[Row]:
    *setup, last = statements
    script = "".join(f"{statement}\n;\n" for statement in setup) + f"{echo} {MARK}\n{last}\n;\n"
    environment = {**os.environ, "TZ": "UTC", "PGTZ": "UTC", "PGCLIENTENCODING": "UTF8"}
    run = subprocess.run(command, input=script, capture_output=True, encoding="utf-8", env=environment)
    if run.returncode != 0:
        raise Rejected(run.stderr.strip())
    records = csv.reader(io.StringIO(run.stdout.split(f"{MARK}\n")[1]))
    return [[None if cell == NULL else cell for cell in record or [""]] for record in records]


class RealEngines:
    """Starts each server when a script first needs it. `stack` stops them."""

    def __init__(self, prefix: Path, stack: contextlib.ExitStack) -> None:
        self.prefix = prefix
        self.stack = stack
        self.starting = threading.Lock()
        self.psql: list[str] | None = None
        self.trino: engines.Trino | None = None

    def run(self, engine: str, sql: str) -> list[Row]:
        ways: dict[str, Callable[[list[str]], list[Row]]] = {
            "postgres": self.on_postgres,
            "duckdb": self.on_duckdb,
            "trino": self.on_trino,
        }
        return ways[engine](statements_of(sql))

    def folder(self) -> Path:
        return Path(self.stack.enter_context(tempfile.TemporaryDirectory()))

    def ask(self, engine: str, query: str) -> list[Row]:
        """For a query that reads no table, and so needs no schema."""
        return self.on_trino([query], "cases") if engine == "trino" else self.run(engine, query)

    def ask_each(self, queries: Sequence[str]) -> list[Row]:
        """The rows of those that do not fail on PostgreSQL."""
        return through_client(self.postgres_command(), "\\echo", [";\n".join(queries)])

    def postgres_command(self) -> list[str]:
        with self.starting:
            self.psql = self.psql or self.stack.enter_context(engines.postgres_client(self.prefix, self.folder()))
        return [*self.psql, "--csv", "-P", f"null={NULL}"]

    def on_postgres(self, statements: list[str]) -> list[Row]:
        schema = f"s{uuid.uuid4().hex}"
        command = [*self.postgres_command(), "-v", "ON_ERROR_STOP=1"]
        return through_client(
            command, "\\echo", [f"CREATE SCHEMA {schema}", f"SET search_path = {schema}", *statements]
        )

    def on_duckdb(self, statements: list[str]) -> list[Row]:
        flags = ["-batch", "-bail", "-no-init", "-csv", "-noheader", "-nullvalue", NULL]
        settings = ["SET threads = 1", "SET autoinstall_known_extensions = false"]
        return through_client([self.prefix / "bin/duckdb", *flags], ".print", [*settings, *statements])

    def on_trino(self, statements: list[str], schema: str = "") -> list[Row]:
        with self.starting:
            self.trino = self.trino or self.stack.enter_context(engines.trino_client(self.prefix, self.folder()))
        if not schema:
            schema = f"s{uuid.uuid4().hex}"
            self.trino.execute(f"CREATE SCHEMA {schema}")
        try:
            results = [self.trino.execute(statement, schema) for statement in statements]
        except engines.EngineError as error:
            raise Rejected(str(error)) from error
        return [[None if cell is None else str(cell) for cell in row] for row in results[-1]]
