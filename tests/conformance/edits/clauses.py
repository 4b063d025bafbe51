"""Parses a statement by Sql.g4, to find the optional clauses that it has and the places where it could have more."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from .grammar import LEAVES, RULES, SYMBOLS, Node
from .tokens import Token, tokenize

PHRASES = {node.text: [t.text for t in tokenize(node.text[1:-1])] for node, _ in LEAVES if node.kind == "literal"}
KEYWORDS = {word for phrase in PHRASES.values() for word in phrase}
# Never read as a name.
RESERVED = re.compile(
    "SELECT|FROM|WHERE|ON|WHEN|THEN|AND|OR|NOT|JOIN|AS|UNION|NULL|CASE|(UN)?PIVOT|MATCH_RECOGNIZE|BEFORE|CHANGES"
    "|PARTITION|OPTION|TABLE|TRIGGER|(UN)?SET|ENABLE|USE|DECLARE|BEGIN|START|COMMIT|ROLLBACK|ABORT"
)


class Clause(NamedTuple):
    """One use of a ?, * or + of the grammar. An empty one is a place where the clause could stand."""

    site: Node
    start: int
    end: int
    # Its own, without those of the clauses inside it.
    symbols: frozenset[str]


@dataclass(frozen=True)
class Parse:
    # Grows with each keyword that is read as a name, and each token that is skipped. The cheapest parse is taken.
    cost: int = 0
    found: tuple[str | Clause, ...] = ()

    def then(self, other: Parse) -> Parse:
        return Parse(self.cost + other.cost, self.found + other.found)


# By the index of the token after them.
Parses = dict[int, Parse]
STATEMENT = Node("optional", "script", items=(Node("rule", "script", "statement"),))


def keep_cheaper(parses: Parses, end: int, parse: Parse) -> None:
    if end not in parses or parse.cost < parses[end].cost:
        parses[end] = parse


class Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = [*tokens, Token("EOF", "", tokens[-1].end, tokens[-1].end)]
        self.words = [token.text for token in self.tokens]
        self.known: dict[tuple[str, int], Parses] = {}

    def match(self, node: Node, at: int) -> Parses:
        if node.text:
            parses = self.leaf(node, at)
            if parses and node.symbol in SYMBOLS:
                return {end: Parse(0, (node.symbol,)).then(parse) for end, parse in parses.items()}
            return parses
        if node.kind == "sequence":
            return self.sequence(node, at)
        if node.kind != "choice":
            return self.optional(node, at)
        parses = {}
        for item in node.items:
            for end, parse in self.match(item, at).items():
                keep_cheaper(parses, end, parse)
        return parses

    def leaf(self, node: Node, at: int) -> Parses:
        if node.kind == "literal":
            end = at + len(PHRASES[node.text])
            return {end: Parse()} if self.words[at:end] == PHRASES[node.text] else {}
        if node.kind == "token":
            return self.token(node.text, at)
        if (node.text, at) not in self.known:
            self.known[node.text, at] = self.match(RULES[node.text], at)
        return self.known[node.text, at]

    def token(self, name: str, at: int) -> Parses:
        kind, text = self.tokens[at][:2]
        if name == "LAMBDA_AHEAD":
            return {at: Parse()}
        if kind == "EOF":
            return {}
        if name == "RESERVED":
            return {at + 1: Parse(2)} if kind == "WORD" and self.words[at - 1] in (".", ":", "AS") else {}
        if name == "OTHER":
            return {} if text in ("(", ")", ",") else {at + 1: Parse(3)}
        if name == "WORD":
            return {at + 1: Parse(2 * (text in KEYWORDS))} if kind == name and not RESERVED.fullmatch(text) else {}
        fits = {
            "QUERY_BRACKET": text == "(",
            "SLICE": text == ":",
            "LAST_COMMA": text == ",",
            "MORE_STRING": kind == "STRING",
            "SETTING_NAME": kind == "WORD",
        }
        return {at + 1: Parse()} if fits.get(name, kind == name) else {}

    def sequence(self, node: Node, at: int) -> Parses:
        parses = {at: Parse()}
        for item in node.items:
            heads, parses = parses, {}
            for middle, head in heads.items():
                for end, tail in self.match(item, middle).items():
                    keep_cheaper(parses, end, head.then(tail))
            if not parses:
                break
        return parses

    def optional(self, node: Node, at: int) -> Parses:
        start = self.tokens[at].start
        parses = {at: Parse(0, (Clause(node, start, start, frozenset()),))}
        waiting = {at}
        while waiting:
            middle = min(waiting)
            waiting.remove(middle)
            head = parses[middle] if middle > at else Parse()
            for end, inner in self.match(node.items[0], middle).items():
                if end == middle:
                    continue
                symbols = frozenset(each for each in inner.found if isinstance(each, str))
                clause = Clause(node, self.tokens[middle].start, self.tokens[end - 1].end, symbols)
                nested = (each for each in inner.found if not isinstance(each, str))
                keep_cheaper(parses, end, head.then(Parse(inner.cost, (clause, *nested))))
                if node.kind == "repeat":
                    waiting.add(end)
        return parses


def clauses_of(statement: list[Token]) -> list[Clause]:
    """Outer ones first, starting with the statement itself. A statement outside the grammar has only that."""
    parse = Parser(statement).match(STATEMENT, 0).get(len(statement))
    if parse is None:
        return [Clause(STATEMENT, statement[0].start, statement[-1].end, frozenset())]
    return [each for each in parse.found if isinstance(each, Clause)]
