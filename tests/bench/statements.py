"""Seeded SQL that PostgreSQL's grammar takes, so that every peer reads the same text."""

from __future__ import annotations

import random
from dataclasses import dataclass

SUBJECTS = ["berth", "vessel", "voyage", "crate", "pallet", "ticket", "depot", "parcel", "invoice", "sensor", "tenant"]
ASPECTS = ["event", "total", "state", "detail", "plan", "audit", "quote", "visit", "charge", "rating", "stock", "shift"]
MEASURES = {
    "bigint": "qty attempts seats floors units retries pages stops",
    "numeric(12, 2)": "amount weight margin discount volume balance deposit toll",
    "text": "label city remark owner_name colour channel grade carrier",
    "date": "due_on paid_on shipped_on signed_on",
}


@dataclass(frozen=True)
class Table:
    name: str
    keys: list[str]
    # The type of each column that is no key.
    values: dict[str, str]

    @property
    def columns(self) -> list[str]:
        return [*self.keys, *self.values]

    def ddl(self, schema: str) -> str:
        lines = [f"{key} bigint NOT NULL" for key in self.keys] + [f"{c} {kind}" for c, kind in self.values.items()]
        body = ",\n  ".join([*lines, f"PRIMARY KEY ({', '.join(self.keys)})"])
        return f"CREATE TABLE IF NOT EXISTS {schema}.{self.name} (\n  {body}\n);\n"


class Writer:
    """No two statements are about the same table, so nothing that is learnt of one helps with the next."""

    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.tables = 0

    def table(self) -> Table:
        self.tables += 1
        subjects = self.dice.sample(SUBJECTS, self.dice.choice([1, 1, 2, 3]))
        pool = [(column, kind) for kind, columns in MEASURES.items() for column in columns.split()]
        values = dict(self.dice.sample(pool, self.dice.randint(2, 9)))
        name = f"{subjects[0]}_{self.dice.choice(ASPECTS)}_{self.tables}"
        return Table(name, [f"{subject}_id" for subject in subjects], values)

    def expression(self, column: str, kind: str) -> str:
        number = self.dice.randint(2, 99)
        forms = {
            "text": [f"TRIM({column})", f"UPPER({column})", f"COALESCE({column}, 'none')", f"NULLIF({column}, '')"],
            "date": [f"CAST({column} AS date)", f"COALESCE({column}, DATE '2024-01-{number % 28 + 1:02}')"],
        }.get(kind, [f"{column} * {number}", f"ABS({column})", f"CASE WHEN {column} > 0 THEN {column} ELSE 0 END"])
        return self.dice.choice(forms)

    def items(self, table: Table, prefix: str = "") -> str:
        computed = [
            f"{self.expression(prefix + column, kind)} AS {column}" if self.dice.random() < 0.3 else prefix + column
            for column, kind in table.values.items()
        ]
        return ", ".join([prefix + key for key in table.keys] + computed)

    def condition(self) -> str:
        number = self.dice.randint(1, 999)
        return self.dice.choice(
            [
                f"batch_no = {number}",
                f"batch_no BETWEEN {number} AND {number + 7}",
                f"origin IN ('web', 'shop', 'feed{number}')",
                f"checked AND origin <> 'test{number}'",
                "received_at >= CURRENT_DATE - INTERVAL '3 days'",
            ]
        )

    def grouped(self, table: Table, grain: list[str]) -> str:
        folds = {"text": ["MAX", "MIN"], "date": ["MAX", "MIN"]}
        totals = [f"{self.dice.choice(folds.get(k, ['SUM', 'MAX']))}({c}) AS {c}" for c, k in table.values.items()]
        return (
            f"SELECT {', '.join(table.keys + totals)}\n  FROM raw.{table.name}_feed\n"
            f"  WHERE {self.condition()}\n  GROUP BY {', '.join(grain)}"
        )

    def ranked(self, table: Table, grain: list[str], function: str = "ROW_NUMBER") -> str:
        window = f"{function}() OVER (PARTITION BY {', '.join(grain)} ORDER BY received_at DESC, line_no DESC)"
        inner = f"SELECT {self.dice.choice(['*', ', '.join(table.columns)])}, {window} AS rn FROM raw.{table.name}_feed"
        if self.dice.random() < 0.5:
            return f"WITH ranked AS (\n    {inner}\n  )\n  SELECT {self.items(table)} FROM ranked WHERE rn = 1"
        return f"SELECT {self.items(table)}\n  FROM ({inner}) numbered\n  WHERE rn = 1"

    def latest(self, table: Table, grain: list[str]) -> str:
        keys = ", ".join(grain)
        return (
            f"SELECT DISTINCT ON ({keys}) {self.items(table)}\n  FROM raw.{table.name}_feed\n"
            f"  WHERE {self.condition()}\n  ORDER BY {keys}, received_at DESC, line_no DESC"
        )

    def joined(self, table: Table, grain: list[str]) -> str:
        key = table.keys[0]
        return (
            f"WITH totals AS (\n  {self.grouped(table, grain)}\n  ), known AS (\n"
            f"  SELECT DISTINCT {key} FROM raw.{table.name}_register\n  )\n"
            f"  SELECT {self.items(table, 'a.')}\n  FROM totals a JOIN known k ON k.{key} = a.{key}"
        )

    def literal(self, table: Table, grain: list[str]) -> str:
        samples = {"text": "'row {}'", "date": "DATE '2024-03-1{}'", "bigint": "{}0"}
        rows = [
            [str(row + 1)] * len(grain) + [samples.get(kind, "{}.25").format(row) for kind in table.values.values()]
            for row in range(self.dice.randint(1, 4))
        ]
        listed = ",\n    ".join(f"({', '.join(row)})" for row in rows)
        return f"SELECT * FROM (VALUES\n    {listed}\n  ) AS given ({', '.join(table.columns)})"

    def merge(self, table: Table, source: str) -> str:
        t, s = self.dice.choice([("t", "s"), ("tgt", "src"), ("stored", "fresh")])
        on = " AND ".join(f"{t}.{key} = {s}.{key}" for key in table.keys)
        watched = self.dice.sample(list(table.values), 2)
        guard = " OR ".join(f"{t}.{column} IS DISTINCT FROM {s}.{column}" for column in watched)
        guard = f" AND ({guard})" if self.dice.random() < 0.4 else ""
        changes = [f"{column} = {s}.{column}" for column in table.values]
        if self.dice.random() < 0.3:
            changes[0] = f"{watched[0]} = COALESCE({s}.{watched[0]}, {t}.{watched[0]})"
            changes[1:] = [f"{column} = {s}.{column}" for column in table.values if column != watched[0]]
        clauses = [f"WHEN MATCHED{guard} THEN UPDATE SET\n  {', '.join(changes)}"]
        if self.dice.random() < 0.85:
            values = ", ".join(f"{s}.{column}" for column in table.columns)
            clauses.append(f"WHEN NOT MATCHED THEN INSERT ({', '.join(table.columns)})\n  VALUES ({values})")
        using = f"(\n  {source}\n)" if " " in source else source
        return (
            "\n".join([f"MERGE INTO mart.{table.name} AS {t}", f"USING {using} AS {s}", f"ON {on}", *clauses]) + ";\n"
        )

    def clean_merge(self, table: Table) -> str:
        """Its source is unique on the key, and the statement alone proves it."""
        shape = self.dice.choice([self.grouped, self.grouped, self.ranked, self.latest, self.joined, self.literal])
        return self.merge(table, shape(table, table.keys))

    def faulty_merge(self, table: Table) -> str:
        """Its source can hold a key twice."""
        finer = [*table.keys, "origin"]
        sources = [
            self.grouped(table, finer),
            self.ranked(table, finer),
            self.ranked(table, table.keys, "RANK"),
            self.latest(table, finer),
            self.joined(table, finer),
        ]
        return self.merge(table, self.dice.choice(sources))

    def other_statement(self, table: Table) -> str:
        column, kind = self.dice.choice(list(table.values.items()))
        name, columns = f"mart.{table.name}", ", ".join(table.columns)
        return self.dice.choice(
            [
                f"CREATE OR REPLACE VIEW {name}_now AS\n  {self.ranked(table, table.keys)};\n",
                f"INSERT INTO {name} ({columns})\n  {self.grouped(table, table.keys)};\n",
                f"UPDATE {name} SET {column} = {self.expression(column, kind)}\nWHERE {column} IS NOT NULL;\n",
                f"DELETE FROM raw.{table.name}_feed WHERE {self.condition()};\n",
                f"-- What the {table.name} report reads.\n{self.joined(table, table.keys)};\n",
            ]
        )
