"""A script, and one clause or statement that its other version lacks."""

from __future__ import annotations

from dataclasses import dataclass

from .clauses import STATEMENT, Clause
from .tokens import tokenize


@dataclass(frozen=True)
class Edit:
    origin: str
    dialect: str
    longer: str
    clause: Clause

    @property
    def text(self) -> str:
        return self.longer[self.clause.start : self.clause.end]

    @property
    def shorter(self) -> str:
        tail = self.longer[self.clause.end :]
        if self.clause.site is STATEMENT:
            tail = tail.lstrip().removeprefix(";")
        return f"{self.longer[: self.clause.start]} {tail}"

    @property
    def label(self) -> str:
        """The grammar's rule and the tokens, such as `orderItem: NULLS FIRST`."""
        return f"{self.clause.site.owner}: {' '.join(token.text for token in tokenize(self.text))}"

    def __str__(self) -> str:
        marked = f"{self.longer[: self.clause.start]}[[ {self.text} ]]{self.longer[self.clause.end :]}"
        return f"{self.label} ({self.dialect}, {self.origin})\n{marked.strip()}\n"
