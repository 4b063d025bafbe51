"""Splits SQL into tokens and statements, closely enough to find the places to edit."""

from __future__ import annotations

import re
from typing import NamedTuple

PATTERN = re.compile(
    r"""(?P<BLANK>\s+|--[^\n]*|/\*.*?\*/)
    | (?P<STRING>'(?:[^']|'')*'|\$\$.*?\$\$)
    | (?P<QUOTED>"[^"]*"|`[^`]*`)
    | (?P<PLACEHOLDER>\{\{.*?\}\})
    | (?P<NUMBER>\d+(?:\.\d+)?)
    | (?P<POSITIONAL>\$\d+)
    | (?P<VARIABLE>(?<!\w)[@$]\w+|\?)
    | (?P<WORD>[\w\#][\w$]*)
    | (?P<OPERATOR>->>|[&^](?!=)|\|(?![|>]))
    | (?P<SYMBOL><=>|<>|[-+*/<>!=^:]=|![<>]|=>|->|::|\|\||\|>|.)""",
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    kind: str
    # In capitals.
    text: str
    start: int
    end: int


def tokenize(sql: str) -> list[Token]:
    found = (match for match in PATTERN.finditer(sql) if match.lastgroup != "BLANK")
    return [Token(match.lastgroup or "", match[0].upper(), *match.span()) for match in found]


def statements(sql: str) -> list[list[Token]]:
    """Without their semicolons."""
    found: list[list[Token]] = [[]]
    for token in tokenize(sql):
        if token.text == ";":
            found.append([])
        else:
            found[-1].append(token)
    return [statement for statement in found if statement]
