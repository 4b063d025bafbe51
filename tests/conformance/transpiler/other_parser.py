"""sqlglot, as a second opinion on the syntax of engines that cannot be run. It lives in a Python of its own."""

from __future__ import annotations

import contextlib
import json
import subprocess
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from ..engines import EngineError
from .runners import TOKEN, Rejected
from .spellings import language

# Takes a dialect and a script, and raises Rejected.
Parse = Callable[[str, str], None]

SERVANT = """
import json, logging, sys, sqlglot

logging.disable()
for request in sys.stdin:
    dialect, sql = json.loads(request)
    try:
        # A Command is what it makes of a statement that it cannot read.
        unread = [tree.sql() for tree in sqlglot.parse(sql, read=dialect) if isinstance(tree, sqlglot.exp.Command)]
        fault = next((text for text in unread if text.upper().startswith("MERGE")), None)
    except sqlglot.errors.SqlglotError as error:
        fault = str(error)
    print(json.dumps(fault), flush=True)
"""


def without_action_filters(sql: str) -> str:
    """sqlglot 28 lacks Oracle's WHERE and DELETE WHERE after an action. Each becomes a clause of its own."""
    found = [token for token in TOKEN.finditer(sql) if not token["blank"]]
    words = [token[0].upper() for token in found]
    # Each with the blanks and comments before it.
    tokens = [sql[start : token.end()] for start, token in zip([0, *(token.end() for token in found)], found)]
    kept, depth, in_clauses, in_filter = [], 0, False, False
    for place, (token, word) in enumerate(zip(tokens, words)):
        depth += (word == "(") - (word == ")")
        ahead = words[place : place + 3]
        starts_clause = ahead[:2] == ["WHEN", "MATCHED"] or ahead == ["WHEN", "NOT", "MATCHED"]
        starts_delete = in_clauses and ahead[:2] == ["DELETE", "WHERE"]
        if depth == 0 and in_filter and (starts_clause or starts_delete or word == ";"):
            kept.append(" THEN DELETE ")
            in_filter = False
        in_clauses = (in_clauses or starts_clause) and word != ";"
        if depth == 0 and in_clauses and word == "WHERE":
            kept.append(" WHEN MATCHED AND ")
            in_filter = True
        elif not starts_delete:
            kept.append(token)
    return "".join(kept)


@contextlib.contextmanager
def sqlglot(prefix: Path) -> Iterator[Parse]:
    turn = threading.Lock()
    command = [str(prefix / "bin/python"), "-I", "-c", SERVANT]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def parse(dialect: str, sql: str) -> None:
            assert process.stdin and process.stdout
            if dialect == "oracle":
                # sqlglot 28 also lacks this option of a column of JSON_TABLE.
                sql = without_action_filters(sql).replace(" FORMAT JSON PATH ", " PATH ")
            with turn:
                print(json.dumps([language(dialect), sql]), file=process.stdin, flush=True)
                reply = process.stdout.readline()
            if not reply:
                raise EngineError("sqlglot stopped")
            if (fault := json.loads(reply)) is not None:
                raise Rejected(f"sqlglot: {fault}")

        yield parse
