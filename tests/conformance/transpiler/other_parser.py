"""sqlglot, as a second opinion on the syntax of engines that cannot be run. It lives in a Python of its own."""

from __future__ import annotations

import contextlib
import json
import subprocess
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from ..engines import EngineError
from .runners import Rejected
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


@contextlib.contextmanager
def sqlglot(prefix: Path) -> Iterator[Parse]:
    turn = threading.Lock()
    command = [str(prefix / "bin/python"), "-I", "-c", SERVANT]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def parse(dialect: str, sql: str) -> None:
            assert process.stdin and process.stdout
            with turn:
                print(json.dumps([language(dialect), sql]), file=process.stdin, flush=True)
                reply = process.stdout.readline()
            if not reply:
                raise EngineError("sqlglot stopped")
            if (fault := json.loads(reply)) is not None:
                raise Rejected(f"sqlglot: {fault}")

        yield parse
