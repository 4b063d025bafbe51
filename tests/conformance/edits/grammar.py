"""Reads grammar/Sql.g4, and lists the symbols that an edit must add or remove."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

ROOT = Path(__file__).parents[3]
PUNCTUATION = {"','", "'('", "')'", "'['", "']'", "'.'"}


@dataclass(frozen=True, eq=False)
class Node:
    kind: Literal["literal", "token", "rule", "sequence", "choice", "optional", "repeat"]
    # The rule that it is written in.
    owner: str
    text: str = ""
    items: tuple[Node, ...] = ()

    @property
    def symbol(self) -> str:
        """Such as `target: 'ONLY'` or `merge: trailer`."""
        return f"{self.owner}: {self.text}"


def read_choice(owner: str, words: list[str]) -> Node:
    """Takes words from the end of the list, up to a closing bracket."""
    arms: list[list[Node]] = [[]]
    while words and (word := words.pop()) != ")":
        arm = arms[-1]
        if word == "|":
            arms.append([])
        elif word == "(":
            arm.append(read_choice(owner, words))
        elif word in ("?", "*"):
            arm.append(Node("optional" if word == "?" else "repeat", owner, items=(arm.pop(),)))
        elif word == "+":
            arm.append(Node("repeat", owner, items=(arm[-1],)))
        else:
            arm.append(Node("literal" if word[0] == "'" else "token" if word.isupper() else "rule", owner, word))
    options = tuple(arm[0] if len(arm) == 1 else Node("sequence", owner, items=tuple(arm)) for arm in arms)
    return options[0] if len(options) == 1 else Node("choice", owner, items=options)


def read_rules() -> dict[str, Node]:
    text = re.sub(r"//.*", "", (ROOT / "grammar/Sql.g4").read_text(encoding="utf-8"))
    rules = re.findall(r"^([a-z]\w*)\s+:((?:'[^']*'|[^';])*);", text, re.MULTILINE)
    return {name: read_choice(name, re.findall(r"'[^']*'|\w+|\S", body)[::-1]) for name, body in rules}


def leaves(node: Node, is_optional: bool = False) -> Iterator[tuple[Node, bool]]:
    """Each with whether its own rule can do without it."""
    if node.text:
        yield node, is_optional
    for item in node.items:
        yield from leaves(item, is_optional or node.kind in ("optional", "repeat"))


RULES = read_rules()
LEAVES = [leaf for rule in RULES.values() for leaf in leaves(rule)]
# Every keyword, and whatever else stands under a ?, * or +.
SYMBOLS = {
    node.symbol
    for node, is_optional in LEAVES
    if node.text not in PUNCTUATION and (is_optional or (node.kind == "literal" and re.search("[A-Z]", node.text)))
}
