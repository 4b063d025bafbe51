"""Translates one script to one dialect, and says whether the result is right."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from .corpus import Script, Untranslatable
from .other_parser import Parse
from .program import Mergelint, Refused
from .rows import Expected, Kind, show_rows
from .runners import REAL, RealEngines, Rejected
from .spellings import language

TEXT_WARNING = "results differ where"


class Verdict(Enum):
    RIGHT = "right"
    REFUSED = "refused"
    # Translated for an engine that cannot be run, and then refused on the way back to PostgreSQL.
    UNCHECKED = "unchecked"
    # Gives other rows on an engine that cannot be run, whose texts are unlike the source's, as `transpile` warned.
    WARNED = "warned"
    INVALID = "invalid"
    WRONG = "wrong"


@dataclass(frozen=True)
class Result:
    name: str
    verdict: Verdict
    reason: str = ""
    # The source and each translation of it, to be shown.
    trail: str = ""


@dataclass(frozen=True)
class Judge:
    program: Mergelint
    real: RealEngines
    parse: Parse

    def with_reference_rows(self, name: str, dialect: str, sql: str, kinds: Sequence[Kind]) -> Script:
        """The rows come from the source's own engine, or else from the executor. Raises Rejected."""
        engine = language(dialect)
        rows = self.real.run(engine, sql) if engine in REAL else self.program.run(dialect, sql)
        return Script(name, dialect, sql, Expected(kinds, rows))

    def translation(self, script: Script, target: str) -> Result:
        trail = f"-- {script.dialect}\n{script.sql}"
        if_refused = Verdict.REFUSED
        try:
            translation = self.program.transpile(script.sql, script.dialect, target)
            sql = translation.sql
            trail += f"-- {target}\n{sql}"
            if target not in REAL:
                self.program.require_valid_merges(target, sql)
                self.parse(target, sql)
                if_refused = Verdict.UNCHECKED
                sql = self.program.transpile(sql, target, "postgres").sql
                trail += f"-- back to postgres\n{sql}"
            rows = self.real.run(target if target in REAL else "postgres", sql)
        except Refused as refusal:
            return Result(script.name, if_refused, str(refusal), trail)
        except Rejected as error:
            return Result(script.name, Verdict.INVALID, str(error), trail)
        if script.expected.matches(rows):
            return Result(script.name, Verdict.RIGHT, trail=trail)
        reason = f"other rows\n-- expected\n{show_rows(script.expected.rows)}-- found\n{show_rows(rows)}"
        was_warned = target not in REAL and TEXT_WARNING in translation.notes
        return Result(script.name, Verdict.WARNED if was_warned else Verdict.WRONG, reason, trail)

    def refusal(self, script: Untranslatable, target: str) -> Result:
        """Right only if it is refused for its own cause."""
        try:
            sql = self.program.transpile(script.sql, script.dialect, target, accepts=False).sql
        except Refused as refusal:
            if script.cause.lower() in str(refusal).lower():
                return Result(script.name, Verdict.RIGHT)
            return Result(script.name, Verdict.WRONG, f"the refusal does not name `{script.cause}`: {refusal}")
        except Rejected as error:
            return Result(script.name, Verdict.INVALID, str(error))
        return Result(script.name, Verdict.WRONG, "it was not refused", sql)
