"""Random typed expressions that mean something on all three engines."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")

# Small domains make matches, ties and duplicates common.
LITERALS = {
    "int": ["0", "1", "2", "3", "4", "-2"],
    "text": ["''", "'a'", "'b'", "'ab'", "'B'", "'a '"],
    "money": ["0.00", "1.50", "2.25", "-0.75", "10.05"],
    "day": ["DATE '2024-02-28'", "DATE '2024-02-29'", "DATE '2024-03-01'", "DATE '2023-12-31'"],
}
TYPES = {"int": "INTEGER", "text": "VARCHAR", "money": "DECIMAL(12, 2)", "day": "DATE"}
COLUMNS = {"k": "int", "n": "int", "w": "text", "m": "money", "d": "day"}
COMPARISONS = ["=", "=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM"]


class Expressions:
    def __init__(self, rng: random.Random, side_table: str | None) -> None:
        """`side_table` is read by subqueries; None for an engine that restricts them."""
        self.rng = rng
        self.side_table = side_table

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def one_of(self, options: Sequence[Callable[[], T]]) -> T:
        return self.rng.choice(options)()

    def literal(self, kind: str, nulls: float = 0.0) -> str:
        return f"CAST(NULL AS {TYPES[kind]})" if self.chance(nulls) else self.rng.choice(LITERALS[kind])

    def column(self, kind: str, aliases: Sequence[str]) -> str:
        name = self.rng.choice([name for name, own in COLUMNS.items() if own == kind])
        return f"{self.rng.choice(aliases)}.{name}"

    def value(self, kind: str, aliases: Sequence[str], depth: int = 2) -> str:
        if depth == 0 or self.chance(0.4):
            return self.column(kind, aliases) if self.chance(0.8) else self.literal(kind)

        def of(wanted: str = kind) -> str:
            return self.value(wanted, aliases, depth - 1)

        def column() -> str:
            return self.column(kind, aliases)

        any_kind = [
            lambda: f"COALESCE({column()}, {of()})",
            lambda: f"NULLIF({column()}, {of()})",
            lambda: f"CASE WHEN {self.condition(aliases, depth - 1)} THEN {of()} ELSE {of()} END",
            lambda: f"{self.rng.choice(['GREATEST', 'LEAST'])}({column()}, {of()})",
        ]
        if self.side_table:
            any_kind.append(
                lambda: f"(SELECT MAX({self.column(kind, ['q'])}) FROM {self.side_table} q WHERE {self.link(aliases)})"
            )
        by_kind: Mapping[str, list[Callable[[], str]]] = {
            "int": [
                lambda: f"({of()} {self.rng.choice('+-*')} {of()})",
                lambda: f"({of()} % 3)",
                lambda: f"ABS({of()})",
                lambda: f"LENGTH({of('text')})",
                lambda: f"CAST({of('money')} AS INTEGER)",
                lambda: f"CAST(EXTRACT(DAY FROM {of('day')}) AS INTEGER)",
            ],
            "text": [
                lambda: f"({column()} || {of()})",
                lambda: f"CONCAT({column()}, {of()})",
                lambda: f"{self.rng.choice(['UPPER', 'LOWER', 'TRIM'])}({column()})",
                lambda: f"SUBSTRING({column()}, {self.rng.randint(1, 2)}, 1)",
                lambda: f"CAST({of('int')} AS VARCHAR)",
            ],
            "money": [
                lambda: f"({of()} {self.rng.choice('+-')} {of()})",
                lambda: f"CAST({column()} * {of()} AS DECIMAL(12, 2))",
                lambda: f"CAST(ROUND({of()}, 1) AS DECIMAL(12, 2))",
                lambda: f"CAST({of('int')} AS DECIMAL(12, 2))",
            ],
            "day": [
                lambda: f"CAST({of()} + INTERVAL '1' {self.rng.choice(['DAY', 'MONTH', 'YEAR'])} AS DATE)",
                lambda: f"CAST(DATE_TRUNC('month', {of()}) AS DATE)",
            ],
        }
        return self.one_of(any_kind + by_kind[kind])

    def link(self, aliases: Sequence[str]) -> str:
        return f"q.k {self.rng.choice(['=', '=', '<'])} {self.column('int', aliases)}"

    def condition(self, aliases: Sequence[str], depth: int = 2) -> str:
        kind = self.rng.choice(["int", "int", "text", "money", "day"])

        def of() -> str:
            return self.value(kind, aliases, max(depth - 1, 0))

        def column() -> str:
            return self.column(kind, aliases)

        def inner() -> str:
            return self.condition(aliases, depth - 1)

        def maybe_not() -> str:
            return self.rng.choice(["", "NOT "])

        forms = [
            *[lambda: f"({column()} {self.rng.choice(COMPARISONS)} {of()})"] * 4,
            lambda: f"({column()} IS {maybe_not()}NULL)",
            lambda: f"({column()} {maybe_not()}IN ({self.literal(kind)}, {self.literal(kind, nulls=0.2)}))",
            lambda: f"({column()} {maybe_not()}BETWEEN {of()} AND {of()})",
            lambda: f"({self.column('text', aliases)} {maybe_not()}LIKE '{self.rng.choice(['a%', '_', '%b'])}')",
        ]
        if depth > 0:
            forms += [lambda: f"({inner()} AND {inner()})", lambda: f"({inner()} OR {inner()})"]
            forms.append(lambda: f"(NOT {inner()})")
        if depth > 0 and self.side_table:
            forms += [
                lambda: f"({maybe_not()}EXISTS (SELECT 1 FROM {self.side_table} q WHERE {self.link(aliases)}))",
                lambda: f"({column()} {maybe_not()}IN (SELECT {self.column(kind, ['q'])} FROM {self.side_table} q))",
            ]
        return self.one_of(forms)
