"""Two scripts to set against PostgreSQL."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Pair(NamedTuple):
    # What both begin with.
    definitions: str
    before: list[str]
    after: list[str]
    # Each fills the tables, and may set up the session. `verify` sees none of them.
    databases: list[str]

    def script(self, side: Sequence[str]) -> str:
        return self.definitions + "".join(f"{statement};\n" for statement in side)
