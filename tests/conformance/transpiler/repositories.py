"""Translates each MERGE of some repositories by itself, and has PostgreSQL judge what is written for it.

Where its tables have DDL, that is translated too and the server must run the MERGE. Elsewhere it must parse it.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..engines import EngineError
from .runners import TOKEN, RealEngines

PLACEHOLDER = r"\{\{.*?\}\}|[$&]?\{\w[^{}]*\}|&\w+|(?<![\w])\$[a-z]\w*"
PART = rf'(?:\w|{PLACEHOLDER})+|"[^"]+"'
TABLE = re.compile(rf"\b(?:FROM|JOIN|INTO|USING|UPDATE)\s+((?:{PART})(?:\.(?:{PART}))*)")
TEXT = r"'[^']*'|--[^\n]*|/\*.*?\*/"
SYNTAX_ERROR, NO_TABLE, BROKEN_CONSTRAINT = "42601", "42P01", "23"


@dataclass(frozen=True)
class Load:
    program: Path
    folder: Path
    dialect: str
    path: str
    line: int

    def translate(self, target: str) -> Any:
        flags = ["--from", self.dialect, "--to", target, "--accept", "all", "--cases", "100", "--format", "json"]
        command = [str(self.program), "transpile", f"{self.path}:{self.line}", *flags]
        run = subprocess.run(command, cwd=self.folder, capture_output=True)
        if run.returncode < 0:
            raise EngineError(f"transpile crashed on {self.path}:{self.line}")
        return json.loads(run.stdout)["files"][0] if run.stdout else {"sql": None, "remarks": []}

    def definition(self, name: str) -> str | None:
        """PostgreSQL's CREATE TABLE for what the name means where the MERGE stands. A view becomes a table."""
        file = self.folder / self.path
        original = file.read_bytes()
        lines = original.split(b"\n")
        own = re.sub(r"^tmp_", "#", name) if self.dialect == "tsql" else name
        own = own.replace('"', "`") if self.dialect in ("bigquery", "databricks") else own
        for form in (f"LIKE {own}", f"AS SELECT * FROM {own} WITH NO DATA"):
            probe = f";CREATE TABLE zz {form};".encode()
            file.write_bytes(b"\n".join([*lines[: self.line - 1], probe, *lines[self.line - 1 :]]))
            sql: str | None = self.translate("postgres")["sql"]
            file.write_bytes(original)
            if sql:
                return sql.replace("CREATE TABLE zz", f"CREATE TABLE {name}")
        return None


def with_values(sql: str) -> str:
    """A placeholder becomes a word where it is part of a name, and like a parameter NULL elsewhere."""

    def word(match: re.Match[str]) -> str:
        return "p_" + re.sub(r"\W", "", match[0])

    def value(match: re.Match[str]) -> str:
        if match["text"]:
            return "'2024-01-02'" if re.fullmatch(rf"'(?:{PLACEHOLDER})'", match[0]) else match[0]
        before, after = match.string[: match.start()], match.string[match.end() :]
        is_name = re.search(r'([\w."]|\b(FROM|JOIN|INTO|USING|AS|SET|TABLE)\s+)\Z', before[-40:]) or re.match(
            r'[\w."]', after
        )
        return word(match) if is_name and match["placeholder"] else "NULL"

    marks = rf"(?P<text>{TEXT})|(?P<placeholder>{PLACEHOLDER})|(?<![:\w]):[a-zA-Z_]\w*|(?<!\w)\$\d+"
    return re.sub(marks, value, sql, flags=re.DOTALL)


def server_error(psql: list[str], tables: dict[str, str], sql: str) -> str:
    """Its SQLSTATE and message, or nothing. The session is in the database that the tables' names give."""
    sequences = re.findall(r"(?i)nextval\('([^']+)'\)", sql + "".join(tables.values()))
    names = [with_values(f"FROM {name}")[5:].split(".") for name in [*TABLE.findall(sql), *sequences]]
    database = next((parts[0] for parts in names if len(parts) == 3), "loads")
    folded = database if database.startswith('"') else database.lower()
    script = "\n".join(
        [
            f"SELECT 'CREATE DATABASE {database}'",
            f"WHERE '{folded.strip(chr(34))}' NOT IN (SELECT datname FROM pg_database) \\gexec",
            f"\\connect {folded}",
            "BEGIN;",
            *(f"CREATE SCHEMA IF NOT EXISTS {parts[-2]};" for parts in names if len(parts) > 1),
            *(f"CREATE SEQUENCE IF NOT EXISTS {name};" for name in sequences),
            *map(with_values, tables.values()),
            re.sub(r"(?m)^(BEGIN|COMMIT);", "", with_values(sql)),
            "ROLLBACK;",
        ]
    )
    flags = ["-v", "ON_ERROR_STOP=1", "-v", "VERBOSITY=verbose"]
    run = subprocess.run([*psql, *flags], input=script, capture_output=True, encoding="utf-8")
    return " ".join(run.stderr.split("ERROR:", 1)[-1].strip().splitlines()[:2]) if run.returncode else ""


def parsed(psql: list[str], sql: str) -> tuple[str, str]:
    error = server_error(psql, {}, sql)
    return ("not parsed", error) if error.startswith(SYNTAX_ERROR) else ("parsed", "")


def judge(psql: list[str], load: Load, translation: Any) -> tuple[str, str]:
    """A verdict, and what is wrong."""
    sql = translation["sql"]
    notes = [remark["message"] for remark in translation["remarks"]]
    if any("has no DDL," in note for note in notes):
        return parsed(psql, sql)
    code = "".join(token[0] if not token["blank"] else " " for token in TOKEN.finditer(sql))
    names = {with_values(f"FROM {name}").lower(): name for name in TABLE.findall(code)}.values()
    # What is no table, such as a CTE, gets no definition.
    tables = {name: definition for name in names if (definition := load.definition(name))}
    error = server_error(psql, tables, sql)
    # A table that is made from one without DDL has no types to create it with.
    if error.startswith(NO_TABLE) and any("has no DDL for some columns" in note for note in notes):
        return parsed(psql, sql)
    return ("not run", error) if error and not error.startswith(BROKEN_CONSTRAINT) else ("run", "")


def loads_in(program: Path, folder: Path, dialect: str) -> list[Load]:
    command = [str(program), "check", "--dialect", dialect, "--select", "unparsed-merge", "--format", "json"]
    merges = json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)["merges"]
    return [
        Load(program, folder, dialect, merge["path"], merge["line"])
        for merge in merges
        if merge["form"] == "merge" and merge["path"].lower().endswith(".sql") and "models/" not in merge["path"]
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev conformance repositories", description=__doc__)
    parser.add_argument("--engines", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--mergelint", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--to", action="append", help="a dialect to write; repeatable (default: postgres)")
    parser.add_argument("repositories", nargs="+", metavar="DIALECT:FOLDER", help="with an absolute path")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    with contextlib.ExitStack() as stack:
        real = RealEngines(options.engines, stack)
        for dialect, folder in (each.split(":", 1) for each in options.repositories):
            with tempfile.TemporaryDirectory() as copy:
                shutil.copytree(
                    folder,
                    copy,
                    ignore=shutil.ignore_patterns(".git"),
                    copy_function=shutil.copyfile,
                    ignore_dangling_symlinks=True,
                    dirs_exist_ok=True,
                )
                for load in loads_in(options.mergelint.resolve(), Path(copy), dialect):
                    for target in options.to or ["postgres"]:
                        translation = load.translate(target)
                        differs = any(remark["level"] == "warning" for remark in translation["remarks"])
                        status = "refused" if not translation["sql"] else "with differences" if differs else "written"
                        counts[
                            f"to {target}, from {'itself' if dialect == target else 'another dialect'}: {status}"
                        ] += 1
                        if target == "postgres" != dialect and translation["sql"]:
                            verdict, error = judge(real.postgres_command(), load, translation)
                            counts[f"on the server: {verdict}"] += 1
                            if error:
                                print(f"{folder}/{load.path}:{load.line}: {verdict}: {error}", flush=True)
    for name, count in sorted(counts.items()):
        print(f"{name}: {count}")
    return 0 if counts and not counts["on the server: not run"] + counts["on the server: not parsed"] else 1


if __name__ == "__main__":
    sys.exit(main())
