"""Random MERGE scripts in a dialect's own forms. No target row meets two source rows, so each has one right answer."""

from __future__ import annotations

import random

from .random_expressions import COLUMNS, DOMAINS, Expressions
from .rows import Kind
from .spellings import among, filled_table, literal, query_of_rows, values

KINDS = [{"text": Kind.TEXT, "day": Kind.MOMENT}.get(kind, Kind.NUMBER) for kind in COLUMNS.values()]
NAMES = ", ".join(COLUMNS)
MATCHED, NOT_MATCHED, BY_SOURCE = "MATCHED", "NOT MATCHED", "NOT MATCHED BY SOURCE"

# Actions that name no column: which dialects have them, and whether they pair by name.
WHOLE_ROWS = {
    "snowflake": ("UPDATE ALL BY NAME", "INSERT ALL BY NAME", True),
    "databricks": ("UPDATE SET *", "INSERT *", True),
    "duckdb": ("UPDATE SET *", "INSERT *", False),
    "bigquery": (None, "INSERT ROW", False),
}


class RandomMerge:
    def __init__(self, dialect: str, seed: int) -> None:
        self.dialect = dialect
        self.rng = random.Random(f"{dialect} {seed}")
        self.sql = Expressions(self.rng, dialect)
        self.target = "tgt" if dialect == "redshift" else "t"
        self.setup = ""
        self.by_source = self.on("databricks bigquery postgres duckdb tsql", 0.55)

    def on(self, names: str, probability: float = 1.0) -> bool:
        return among(self.dialect, names) and self.sql.chance(probability)

    def script(self) -> str:
        keys = self.rng.choices([*DOMAINS["int"], None], k=self.rng.randint(2, 7))
        self.setup = filled_table(self.dialect, "tgt", COLUMNS, [self.row(key) for key in keys])
        source, lead = self.source(), ""
        if self.on("databricks postgres duckdb tsql", 0.25):
            source, lead = "batch", f"WITH batch AS (SELECT * FROM {source} b)\n"
        into = "" if self.on("bigquery tsql", 0.5) else "INTO "
        alias = "" if self.dialect == "redshift" else " t"
        head = f"{lead}MERGE {into}tgt{alias}\nUSING {source} s\nON ({self.join()})\n"
        return f"{self.setup}{head}{self.clauses()};\nSELECT {NAMES} FROM tgt;\n"

    def row(self, key: str | None) -> list[str]:
        cells = [self.sql.literal(kind, nulls=0.2) for kind in COLUMNS.values()]
        if self.sql.chance(0.03):
            cells[2] = "''"
        return [literal(self.dialect, "int", key), *cells[1:]]

    def source(self) -> str:
        """Has one row for each key, NULL included."""
        keys = self.rng.sample([*DOMAINS["int"], None], self.rng.randint(2, 5))
        rows = [self.row(key) for key in keys]
        form = self.rng.choice(["table", "rows", "latest", "latest", "computed"])
        if form == "rows":
            if self.on("all but oracle bigquery redshift", 0.7):
                return f"(SELECT * FROM ({values(rows)}) v ({NAMES}))"
            return f"({query_of_rows(self.dialect, list(COLUMNS), rows)})"
        if form == "latest":
            rows = [
                [row[0], literal(self.dialect, "int", revision), *self.row(None)[2:]]
                for row in rows
                for revision in self.rng.sample(["1", "2", None], self.rng.randint(1, 2))
            ]
        self.setup += filled_table(self.dialect, "src", COLUMNS, rows)
        if form == "latest":
            place = f"ROW_NUMBER() OVER (PARTITION BY x.k ORDER BY x.n{self.rng.choice(['', ' DESC'])})"
            if self.on("snowflake databricks bigquery duckdb redshift"):
                return f"(SELECT * FROM src x QUALIFY {place} = 1)"
            return f"(SELECT {NAMES} FROM (SELECT x.*, {place} AS place FROM src x) r WHERE place = 1)"
        if form == "computed":
            items = [f"{self.sql.value(COLUMNS[name], ['x'])} AS {name}" for name in "nwmd"]
            if self.dialect in WHOLE_ROWS and WHOLE_ROWS[self.dialect][2]:
                self.rng.shuffle(items)
            where = f" WHERE {self.sql.test(['x'])}" if self.sql.chance(0.3) else ""
            return f"(SELECT x.k, {', '.join(items)}, x.f FROM src x{where})"
        return "src"

    def join(self) -> str:
        t = self.target
        forms = [f"{t}.k = s.k"] * 4
        if self.dialect == "redshift":
            return self.rng.choice([*forms, f"{t}.k = s.k AND {t}.f = s.f"])
        if not (self.by_source and self.dialect == "postgres"):
            forms.append("(t.k = s.k OR (t.k IS NULL AND s.k IS NULL))")
            forms += ["t.k IS NOT DISTINCT FROM s.k"] * self.on("all but oracle")
        on = self.rng.choice(forms)
        # Oracle cannot update a column that ON reads.
        sides = ["s"] if self.dialect == "oracle" else self.rng.choice([["t"], ["s"], ["t", "s"]])
        return f"{on} AND {self.sql.test(sides, 1)}" if self.sql.chance(0.25) else on

    def clauses(self) -> str:
        if self.dialect == "oracle":
            return self.oracle_clauses()
        if self.dialect == "redshift":
            if self.sql.chance(0.2):
                return "REMOVE DUPLICATES"
            return "\n".join(f"WHEN {kind} THEN {self.action(kind)}" for kind in (MATCHED, NOT_MATCHED))
        kinds = self.rng.choices([MATCHED, MATCHED, NOT_MATCHED], k=self.rng.randint(0 if self.by_source else 1, 4))
        kinds += [BY_SOURCE] * (self.by_source * self.rng.randint(1, 2))
        self.rng.shuffle(kinds)
        if self.dialect == "databricks":
            kinds.sort(key=[MATCHED, NOT_MATCHED, BY_SOURCE].index)
        actions = [(kind, self.action(kind)) for kind in kinds]
        if self.dialect == "tsql":
            actions = list({(kind, action[:6]): (kind, action) for kind, action in actions}.values())
        lines = []
        for place, (kind, action) in enumerate(actions):
            guarded = any(later == kind for later, _ in actions[place + 1 :]) or self.sql.chance(0.35)
            guard = f" AND {self.sql.test(self.visible(kind))}" if guarded else ""
            lines.append(f"WHEN {kind}{guard} THEN {action}")
        return "\n".join(lines)

    def oracle_clauses(self) -> str:
        lines = []
        for kind in self.rng.choice([[MATCHED], [NOT_MATCHED], *[[MATCHED, NOT_MATCHED]] * 4]):
            line = f"WHEN {kind} THEN {self.action(kind)}"
            if self.sql.chance(0.5):
                line += f" WHERE {self.sql.test(self.visible(kind))}"
            if kind == MATCHED and self.sql.chance(0.5):
                line += f" DELETE WHERE {self.sql.test(self.visible(kind))}"
            lines.append(line)
        return "\n".join(lines)

    def visible(self, kind: str) -> list[str]:
        return {MATCHED: [self.target, "s"], NOT_MATCHED: ["s"], BY_SOURCE: [self.target]}[kind]

    def action(self, kind: str) -> str:
        if self.on("postgres duckdb", 0.15):
            return "DO NOTHING"
        if kind != BY_SOURCE and self.dialect in WHOLE_ROWS and self.sql.chance(0.3):
            update, insert, _ = WHOLE_ROWS[self.dialect]
            if whole_row := update if kind == MATCHED else insert:
                return whole_row
        aliases = self.visible(kind)
        if kind == NOT_MATCHED:
            names = self.rng.sample(list(COLUMNS), self.rng.randint(2, len(COLUMNS)))
            cells = [f"s.{n}" if self.sql.chance(0.6) else self.sql.value(COLUMNS[n], aliases) for n in names]
            return f"INSERT ({', '.join(names)}) VALUES ({', '.join(cells)})"
        if self.on("all but oracle", 0.25):
            return "DELETE"
        names = self.rng.sample(list(COLUMNS)[self.dialect == "oracle" :], self.rng.randint(1, 3))
        prefix = "t." if self.on("snowflake databricks tsql oracle", 0.5) else ""
        return "UPDATE SET " + ", ".join(f"{prefix}{n} = {self.sql.value(COLUMNS[n], aliases)}" for n in names)
