"""Tells a `same` that has a reason from one that is wrong."""

from __future__ import annotations

import re

from .edit import Edit
from .listed import HARMLESS, SOMETIMES_IDLE, is_listed
from .program import Program
from .tokens import tokenize

CREATED = re.compile(r"script: CREATE (?:\w+ )*?(?:TABLE|VIEW|STREAM|SEQUENCE) (?:IF NOT EXISTS )?(?:\S+ \. )*(\S+)")


def is_harmless(edit: Edit) -> bool:
    if is_listed(HARMLESS, edit.label) or is_listed(HARMLESS, f"{edit.label} in {edit.dialect}"):
        return True
    # A CREATE of something that the other script takes to be there is set-up for both.
    created = CREATED.match(edit.label)
    if created is None:
        return False
    others = " ".join(token.text for token in tokenize(edit.shorter)).split(" ; ")
    is_defined = any((twin := CREATED.match(f"script: {each}")) and twin[1] == created[1] for each in others)
    return not is_defined and any(created[1] in each.split() for each in others)


class Judge:
    def __init__(self, program: Program) -> None:
        self.program = program
        # The symbols for which a probe was `different`, which shows that the executor runs them.
        self.modelled: set[str] = set()

    def outcome(self, edit: Edit, is_probe: bool) -> str:
        sides = (edit.shorter, edit.longer)
        verdicts = {self.program.verify(edit.dialect, *order) for order in (sides, sides[::-1])}
        if "same" in verdicts:
            if is_harmless(edit):
                return "harmless"
            if not is_probe and "different" not in verdicts and self.may_be_idle(edit):
                return "idle"
            print(f"-- `same` with and without {edit}", flush=True)
            return "wrong"
        if "different" in verdicts:
            if is_probe:
                self.modelled |= edit.clause.symbols
            return "different"
        # It says nothing of the edit if the script is not even the same as itself.
        is_judged = verdicts == {"unknown"} and self.program.verify(edit.dialect, sides[0], sides[0]) == "same"
        return "unknown" if is_judged else "not judged"

    def may_be_idle(self, edit: Edit) -> bool:
        """A clause that is run may do nothing in a script that was not written for it, as DISTINCT over a key."""
        symbols = edit.clause.symbols
        if not symbols or not all(symbol in self.modelled or is_listed(SOMETIMES_IDLE, symbol) for symbol in symbols):
            return False
        rows = [self.program.last_rows(edit.dialect, sql) for sql in (edit.shorter, edit.longer)]
        return None in rows or rows[0] == rows[1]
