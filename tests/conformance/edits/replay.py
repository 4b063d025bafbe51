"""Runs whole scripts on PostgreSQL as `psql -v ON_ERROR_STOP=1` would, and reads all that they leave."""

from __future__ import annotations

import subprocess
from collections.abc import Sequence
from typing import NamedTuple

from ..engines import EngineError

DUMP = """
CREATE FUNCTION pg_temp.dump() RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE found regclass;
BEGIN
  FOR found IN SELECT oid FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p') LOOP
    RETURN NEXT found::text;
    RETURN QUERY EXECUTE format('SELECT %L || to_jsonb(t)::text FROM ONLY %s t', found, found);
  END LOOP;
END $$;
"""


class Run(NamedTuple):
    # Must succeed.
    setup: str
    statements: Sequence[str]


class Ending(NamedTuple):
    failed: bool
    # The failure is a syntax error.
    is_unread: bool
    # Each table's name, and each row after its table's name.
    tables: list[str]


def script_of(run: Run) -> str:
    steps = "".join(
        f"\\if :failed\n\\else\n{each};\n\\set failed :ERROR\n\\set state :SQLSTATE\n\\endif\n"
        for each in run.statements
    )
    return (
        f"\\set ON_ERROR_STOP on\nDROP SCHEMA public CASCADE; CREATE SCHEMA public;\n{run.setup}\n"
        f"\\set ON_ERROR_STOP off\n\\set failed false\n\\set state 00000\n"
        f"\\o /dev/null\n{steps}\\o\n\\set ON_ERROR_STOP on\n"
        "ROLLBACK; RESET ALL; SET TIME ZONE 'UTC';\n\\echo :state\nSELECT pg_temp.dump();\n\\echo @@\n"
    )


def replay(psql: Sequence[str], runs: Sequence[Run]) -> list[Ending]:
    script = DUMP + "".join(map(script_of, runs))
    client = subprocess.run(psql, input=script, capture_output=True, text=True)
    outputs = [part.splitlines() for part in client.stdout.split("@@\n")[:-1]]
    if len(outputs) != len(runs):
        raise EngineError(f"psql stopped early: {client.stderr[-1000:]}")
    return [Ending(state != "00000", state == "42601", sorted(tables)) for state, *tables in outputs]
