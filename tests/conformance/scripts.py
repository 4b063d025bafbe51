"""Random MERGE scripts. No script depends on the order of rows, so an engine has one right answer."""

from __future__ import annotations

import random
from dataclasses import dataclass

from .expressions import COLUMNS, LITERALS, TYPES, Expressions
from .model import Case

NAMES = ", ".join(COLUMNS)
DEFINITIONS = ", ".join(f"{name} {TYPES[kind]}" for name, kind in COLUMNS.items())


@dataclass(frozen=True)
class Features:
    by_source: bool = True
    do_nothing: bool = True
    subqueries: bool = True
    subqueries_with_by_source: bool = True
    constraints: bool = True
    # False for an engine that does not say what duplicate matches do.
    duplicates: bool = True
    # For an engine that takes long over each statement: the source tables are CTEs of literal rows.
    inline_sources: bool = False


class Script:
    def __init__(self, seed: int, features: Features) -> None:
        self.seed = seed
        self.features = features
        self.rng = random.Random(seed)
        self.target, self.left, self.right = (f"{name}{seed}" for name in ("t", "a", "b"))
        self.sql = Expressions(self.rng, self.right if features.subqueries else None)
        self.plain = Expressions(self.rng, None)

    def case(self) -> Case:
        constrained = self.features.constraints and self.sql.chance(0.15)
        # Only one constraint, which no UPDATE touches: which of two breaches is met first depends on row order.
        unique = constrained and self.sql.chance(0.5)
        constraint = ", UNIQUE (k)" if unique else ", CHECK (n < 5)" if constrained else ""
        setup = [f"CREATE TABLE {self.target} ({DEFINITIONS}{constraint})"]
        if not self.sql.chance(0.03):
            setup.append(f"INSERT INTO {self.target} VALUES {self.rows(distinct_keys=unique or self.sql.chance(0.6))}")
        tables = [self.target]
        ctes = []
        for table in (self.left, self.right):
            rows = self.rows(distinct_keys=self.sql.chance(0.5))
            if self.features.inline_sources:
                ctes.append(f"{table} ({NAMES}) AS (VALUES {rows})")
            else:
                setup += [f"CREATE TABLE {table} ({DEFINITIONS})", f"INSERT INTO {table} VALUES {rows}"]
                tables.append(table)
        merge = self.merge(ctes, keeps_key=unique)
        return Case(self.seed, setup, merge, f"SELECT {NAMES} FROM {self.target}", [f"DROP TABLE {t}" for t in tables])

    def rows(self, distinct_keys: bool) -> str:
        count = self.rng.randint(1, 6)
        keys = self.rng.sample(LITERALS["int"], count) if distinct_keys else self.rng.choices(LITERALS["int"], k=count)
        rows = []
        for key in keys:
            cells = [self.sql.literal(kind, nulls=0.15) for kind in COLUMNS.values()]
            rows.append(f"({', '.join([cells[0] if 'NULL' in cells[0] else key, *cells[1:]])})")
        return ", ".join(rows)

    def merge(self, ctes: list[str], keeps_key: bool) -> str:
        source = self.query(2)
        if not self.features.duplicates or self.sql.chance(0.3):
            source = self.latest(f"({source})")
        if ctes:
            source = f"WITH {', '.join(ctes)} SELECT * FROM ({source}) c"
        clauses = self.clauses(keeps_key)
        full_join = any("BY SOURCE" in clause for clause in clauses)
        lines = [f"MERGE INTO {self.target} t", f"USING ({source}) s", f"ON {self.on(full_join)}", *clauses]
        return "\n".join(lines)

    def on(self, needs_equality: bool) -> str:
        forms = ["t.k = s.k"] * 6 + ["t.k = s.k AND t.d = s.d", "t.k + 1 = s.k"]
        if not needs_equality:
            forms.append("t.k IS NOT DISTINCT FROM s.k")
        if not needs_equality and self.features.duplicates:
            forms += ["t.k < s.k", "(t.k = s.k OR t.w = s.w)", "t.d = s.d"]
        on = self.rng.choice(forms)
        if self.sql.chance(0.35):
            on += f" AND {self.plain.condition(self.rng.choice([['t'], ['s'], ['t', 's']]), 1)}"
        return on

    def clauses(self, keeps_key: bool) -> list[str]:
        kinds = {"MATCHED": ["t", "s"], "NOT MATCHED": ["s"]}
        if self.features.by_source and self.sql.chance(0.3):
            kinds["NOT MATCHED BY SOURCE"] = ["t"]
            if not self.features.subqueries_with_by_source:
                self.sql = self.plain
        picked = self.rng.choices(list(kinds), k=self.rng.randint(1, 4))
        clauses = []
        for i, kind in enumerate(picked):
            guarded = kind in picked[i + 1 :] or self.sql.chance(0.35)
            guard = f" AND {self.sql.condition(kinds[kind])}" if guarded else ""
            clauses.append(f"WHEN {kind}{guard} THEN {self.action(kind, kinds[kind], keeps_key)}")
        return clauses

    def action(self, kind: str, aliases: list[str], keeps_key: bool) -> str:
        if self.features.do_nothing and self.sql.chance(0.08):
            return "DO NOTHING"
        if kind == "NOT MATCHED":
            names = self.rng.sample(list(COLUMNS), self.rng.randint(2, len(COLUMNS)))
            values = [f"s.{n}" if self.sql.chance(0.6) else self.sql.value(COLUMNS[n], aliases) for n in names]
            return f"INSERT ({', '.join(names)}) VALUES ({', '.join(values)})"
        if not keeps_key and self.sql.chance(0.25):
            return "DELETE"
        names = self.rng.sample(list(COLUMNS)[1 if keeps_key else 0 :], self.rng.randint(1, 3))
        return "UPDATE SET " + ", ".join(f"{name} = {self.sql.value(COLUMNS[name], aliases)}" for name in names)

    def relation(self, depth: int) -> str:
        if depth == 0 or self.sql.chance(0.5):
            return self.rng.choice([self.left, self.left, self.right, self.target])
        return f"({self.query(depth - 1)})"

    def query(self, depth: int) -> str:
        """Every query has the tables' own columns."""
        return self.sql.one_of(
            [
                lambda: f"SELECT * FROM {self.left}",
                lambda: self.select(f"{self.relation(depth)} x", ["x"], self.sql),
                lambda: self.join(depth),
                lambda: self.group(depth),
                lambda: self.window(depth),
                lambda: self.latest(self.relation(depth)),
                lambda: self.set_operation(depth),
                lambda: (
                    f"SELECT * FROM {self.relation(depth)} x ORDER BY {self.order()} LIMIT {self.rng.randint(1, 3)}"
                ),
            ]
        )

    def select(self, source: str, aliases: list[str], sql: Expressions) -> str:
        items = [
            f"CAST({sql.value(kind, aliases)} AS {TYPES[kind]}) AS {name}"
            if sql.chance(0.3)
            else f"{self.rng.choice(aliases)}.{name}"
            for name, kind in COLUMNS.items()
        ]
        where = f" WHERE {sql.condition(aliases)}" if sql.chance(0.4) else ""
        return f"SELECT {'DISTINCT ' if sql.chance(0.2) else ''}{', '.join(items)} FROM {source}{where}"

    def join(self, depth: int) -> str:
        kind = self.rng.choice(["INNER", "LEFT", "RIGHT", "FULL"])
        on = f"x.k = y.{self.rng.choice('kn')}"
        if self.sql.chance(0.3):
            on += f" AND {self.plain.condition(['x', 'y'], 0)}"
        source = f"{self.relation(depth)} x {kind} JOIN {self.relation(depth)} y ON {on}"
        return self.select(source, ["x", "y"], self.plain)

    def aggregate(self, name: str, over: str = "") -> str:
        calls = [f"MIN(x.{name})", f"MAX(x.{name})"]
        if COLUMNS[name] in ("int", "money"):
            calls.append(f"SUM(x.{name})")
        if COLUMNS[name] == "int":
            calls += ["COUNT(*)", "COUNT(x.w)"] + ([] if over else ["COUNT(DISTINCT x.d)"])
        return f"CAST({self.rng.choice(calls)}{over} AS {TYPES[COLUMNS[name]]})"

    def group(self, depth: int) -> str:
        keys = self.rng.choice([["k"], ["k"], ["k", "d"], ["w"], []])
        items = [f"x.{name}" if name in keys else f"{self.aggregate(name)} AS {name}" for name in COLUMNS]
        grouping = f" GROUP BY {', '.join(f'x.{key}' for key in keys)}" if keys else ""
        having = " HAVING COUNT(*) < 2" if self.sql.chance(0.15) else ""
        return f"SELECT {', '.join(items)} FROM {self.relation(depth)} x{grouping}{having}"

    def order(self, count: int = len(COLUMNS)) -> str:
        """By all columns, rows tie only if they are equal."""
        directions = ["", " DESC", " NULLS FIRST", " DESC NULLS LAST"]
        return ", ".join(f"x.{name}{self.rng.choice(directions)}" for name in self.rng.sample(list(COLUMNS), count))

    def window(self, depth: int) -> str:
        partition = self.rng.choice(["", "PARTITION BY x.k ", "PARTITION BY x.d "])
        by_peers = f" OVER ({partition}ORDER BY {self.order(1)})"
        total = f" OVER ({partition}ORDER BY {self.order()}"
        call = self.sql.one_of(
            [
                lambda: self.rng.choice(["RANK()", "DENSE_RANK()"]) + by_peers,
                lambda: self.aggregate("n", by_peers),
                lambda: self.aggregate("n", f"{total} ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING)"),
                lambda: self.rng.choice(["ROW_NUMBER()", "NTILE(2)", "LAG(x.n)", "LEAD(x.n, 2, 9)"]) + total + ")",
                lambda: self.rng.choice(["FIRST_VALUE(x.n)", "LAST_VALUE(x.k)"]) + total + ")",
            ]
        )
        return f"SELECT x.k, CAST({call} AS INTEGER) AS n, x.w, x.m, x.d FROM {self.relation(depth)} x"

    def latest(self, relation: str) -> str:
        ranked = f"SELECT x.*, ROW_NUMBER() OVER (PARTITION BY x.k ORDER BY {self.order()}) AS place FROM {relation} x"
        return f"SELECT {NAMES} FROM ({ranked}) r WHERE place = 1"

    def set_operation(self, depth: int) -> str:
        operator = self.rng.choice(["UNION", "UNION ALL", "EXCEPT", "EXCEPT ALL", "INTERSECT", "INTERSECT ALL"])
        return f"SELECT * FROM {self.relation(depth)} x {operator} SELECT * FROM {self.relation(depth)} y"
