"""What a case is, and what running it gives."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    """Set-up that must succeed, one MERGE, and a query of its target. No two cases share a table."""

    seed: int
    setup: list[str]
    merge: str
    query: str
    teardown: list[str]

    def script(self) -> str:
        return "".join(f"{statement};\n" for statement in [*self.setup, self.merge, self.query])


@dataclass(frozen=True)
class Outcome:
    """`error` is one of mergelint's codes, or else the engine's own text. Rows are sorted, with cells joined by `|`."""

    error: str | None
    changed: int | None
    rows: list[str]
    nondeterministic: bool = False
