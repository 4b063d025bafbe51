"""Random MERGEs on tables with a layout, in SQL that PostgreSQL runs whichever dialect it is checked in."""

from __future__ import annotations

import random

DAYS = ["2024-12-31", "2025-01-01", "2025-01-02", "2025-01-03", "2026-01-01"]
ZONES = ["a", "b", "c"]


class LaidOut:
    """Many of them hold a trap: a value that is computed, null-extended, finer than the target's, or may be missing."""

    def __init__(self, seed: int, dialect: str | None = None) -> None:
        self.seed = seed
        self.dice = dice = random.Random(seed)
        self.dialect = dialect or dice.choice(["snowflake", "snowflake", "postgres", "postgres", "databricks", "trino"])
        self.target, self.source, self.lookup = (f"{name}_{seed}" for name in ("stored", "batch", "lookup"))
        self.target_day = dice.choice(["DATE", "DATE", "DATE", "TIMESTAMP"])
        self.source_day = dice.choice([self.target_day] * 4 + ["DATE", "TIMESTAMP"])
        self.not_null = {name for name in ("t.id", "t.day", "t.zone", "s.id", "s.day", "s.zone") if dice.random() < 0.5}
        self.layout = dice.choice(["day", "day", "zone", "zone, day"])
        self.immutable = [column for column in self.layout.split(", ") if dice.random() < 0.5]
        self.merge = self.write_merge()

    def day(self) -> str:
        return f"DATE '{self.dice.choice(DAYS)}'"

    def bound(self, side: str) -> str:
        pick = self.dice.choice
        return pick(
            [
                f"{side}.day {pick(['=', '>=', '>', '<', '<='])} {self.day()}",
                f"{side}.day {pick(['>=', '<>'])} {self.day()}",
                f"{side}.day BETWEEN {self.day()} AND {self.day()}",
                f"{side}.zone = '{pick(ZONES)}'",
                f"{side}.zone IN ('a', '{pick(ZONES)}')",
                f"CAST({side}.day AS DATE) = {self.day()}",
                f"EXTRACT(YEAR FROM {side}.day) = 2025",
                f"({side}.day >= {self.day()} OR {side}.day IS NULL)",
                f"({side}.zone = 'a' OR {side}.units > 1)",
            ]
        )

    def write_source(self) -> str:
        pick = self.dice.choice
        where = pick(["", f" WHERE {self.bound('b')}", f" WHERE {self.bound('b')} AND {self.bound('b')}"])
        plain = f"SELECT b.id, b.day, b.zone, b.units FROM {self.source} b"
        joined = f"SELECT b.id, k.day, b.zone, b.units FROM {self.source} b {pick(['LEFT ', 'LEFT ', ''])}JOIN"
        return pick(
            [
                self.source,
                f"({plain}{where})",
                f"({plain}{where})",
                f"(SELECT id, day, zone, MAX(units) AS units FROM {self.source} b{where} GROUP BY id, day, zone)",
                f"(SELECT id, CAST(day AS DATE) AS day, UPPER(zone) AS zone, units FROM {self.source} b{where})",
                f"({joined} {self.lookup} k ON k.id = b.id AND {self.bound('k')}{where})",
                f"({plain}{where} UNION {plain} WHERE {self.bound('b')})",
            ]
        )

    def equality(self, column: str) -> str:
        filler = {"id": "0", "day": self.day(), "zone": "'a'"}[column]
        target, source = f"t.{column}", f"s.{column}"
        forms = [
            f"({target} = {source} OR ({target} IS NULL AND {source} IS NULL))",
            f"COALESCE({target}, {filler}) = COALESCE({source}, {filler})",
            f"{target} IS NOT DISTINCT FROM {source}",
        ]
        if column == "day":
            forms.append(f"CAST({target} AS DATE) = CAST({source} AS DATE)")
        return self.dice.choice(forms + [f"{target} = {source}"] * 6)

    def write_merge(self) -> str:
        dice = self.dice
        equated = 0.25 if self.dialect in ("snowflake", "trino") else 0.7
        on = [self.equality("id")] + [self.equality(column) for column in ("day", "zone") if dice.random() < equated]
        if dice.random() < 0.2:
            on.append(self.bound(dice.choice("ts")))
        shared = f" AND {self.bound('t')}" if dice.random() < 0.4 else ""
        clauses = []
        if dice.random() < 0.3:
            clauses.append(f"WHEN MATCHED AND s.units = 0{dice.choice([shared, shared, ''])} THEN DELETE")
        also = dice.choice(["", "", "", ", day = s.day, zone = s.zone", f", day = {self.day()}"])
        clauses.append(f"WHEN MATCHED{shared} THEN UPDATE SET units = s.units{also}")
        if dice.random() < 0.5:
            clauses.append("WHEN NOT MATCHED THEN INSERT (id, day, zone, units) VALUES (s.id, s.day, s.zone, s.units)")
        return f"MERGE INTO {self.target} t\nUSING {self.write_source()} s\nON {' AND '.join(on)}\n" + "\n".join(
            clauses
        )

    def ddl(self) -> list[str]:
        def create(table: str, side: str, day: str) -> str:
            types = {"id": "INTEGER", "day": day, "zone": "VARCHAR(4)", "units": "INTEGER"}
            columns = [f"{c} {t}{' NOT NULL' if f'{side}.{c}' in self.not_null else ''}" for c, t in types.items()]
            return f"CREATE TABLE {table} ({', '.join(columns)})"

        return [
            create(self.target, "t", self.target_day),
            create(self.source, "s", self.source_day),
            create(self.lookup, "s", self.source_day),
        ]

    def preamble(self) -> str:
        lines = [f"-- mergelint: dialect {self.dialect}", f"-- mergelint: cluster {self.target}({self.layout})"]
        lines += [f"-- mergelint: immutable {self.target}({column})" for column in self.immutable]
        return "".join(f"{line}\n" for line in lines + [f"{statement};" for statement in self.ddl()])

    def rows(self) -> list[str]:
        """INSERTs of fresh rows. An immutable column follows from the id, but a delete event may lack it."""
        dice = self.dice
        home = {key: {"day": dice.choice(DAYS), "zone": dice.choice(ZONES)} for key in (None, 0, 1, 2, 3)}
        home[None] = home[0]
        time = dice.choice(["00:00:00", "09:30:00"])

        def row(side: str, key: int | None, day_type: str) -> str:
            units = dice.randrange(4)
            cells = ["NULL" if key is None else str(key)]
            for column, values in (("day", DAYS), ("zone", ZONES)):
                fixed = column in self.immutable
                value = home[key][column] if fixed or dice.random() < 0.7 else dice.choice(values)
                may_lack = not fixed or (side == "s" and units == 0 and "DELETE" in self.merge)
                if may_lack and f"{side}.{column}" not in self.not_null and dice.random() < 0.25:
                    cells.append("NULL")
                elif column == "zone":
                    cells.append(f"'{value}'")
                elif day_type == "DATE":
                    cells.append(f"DATE '{value}'")
                else:
                    # A declaration would be false if the target kept a time of day that the source cannot carry.
                    kept = time if self.source_day == "TIMESTAMP" or not fixed else "00:00:00"
                    cells.append(f"TIMESTAMP '{value} {kept}'")
            return f"({', '.join(cells)}, {units})"

        inserts = []
        for table, side in ((self.target, "t"), (self.source, "s"), (self.lookup, "s")):
            keys = dice.sample([key for key in home if key is not None or f"{side}.id" not in self.not_null], 3)
            if dice.random() < 0.15:
                keys.append(keys[0])
            day_type = self.target_day if side == "t" else self.source_day
            inserts.append(f"INSERT INTO {table} VALUES {', '.join(row(side, key, day_type) for key in keys)}")
        return inserts
