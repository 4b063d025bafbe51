"""Random expressions in a dialect's own forms."""

from __future__ import annotations

import random
import re
from collections.abc import Sequence

from .spellings import among, literal

COLUMNS = {"k": "int", "n": "int", "w": "text", "m": "money", "d": "day", "f": "flag"}
DOMAINS = {
    "int": ["0", "1", "2", "3", "5", "-3"],
    "text": ["a", "b", "ab", "A", "a ", "o'k", "a\\b"],
    "money": ["0.00", "1.50", "2.25", "-0.75", "10.05"],
    "day": ["2024-01-31", "2024-02-29", "2024-03-01", "2023-12-31"],
    "flag": ["0", "1"],
}

# `{int}` is any expression of that kind, `{int.}` a column, `{same}` of the kind that is wanted, `{test}` a condition.
FORMS: dict[str, list[tuple[str, str]]] = {
    "same": [
        ("all", "COALESCE({same.}, {same})"),
        ("all", "NULLIF({same.}, {same})"),
        ("all", "CASE WHEN {test} THEN {same} ELSE {same.} END"),
        ("all", "GREATEST({same.}, {same})"),
        ("all", "LEAST({same.}, {same.})"),
        ("snowflake oracle redshift databricks", "NVL({same.}, {same})"),
        ("snowflake oracle redshift databricks", "NVL2({text.}, {same.}, {same})"),
        ("snowflake oracle redshift databricks", "DECODE({int.}, 1, {same.}, NULL, {same}, {same.})"),
        ("snowflake bigquery duckdb databricks", "IFNULL({same.}, {same})"),
        ("snowflake", "IFF({test}, {same.}, {same})"),
        ("trino bigquery duckdb databricks", "IF({test}, {same.}, {same})"),
        ("tsql", "IIF({test}, {same.}, {same})"),
        ("tsql", "ISNULL({same.}, {same})"),
    ],
    "int": [
        ("all", "({int} + {int})"),
        ("all", "({int} - {int} * 2)"),
        ("all", "ABS({int})"),
        ("all but oracle bigquery", "({int} % 3)"),
        ("oracle bigquery snowflake", "MOD({int}, 3)"),
        ("postgres trino tsql redshift", "({int} / 2)"),
        ("snowflake oracle bigquery duckdb databricks", "CAST({int} / 2 AS INTEGER)"),
        ("duckdb", "({int} // 2)"),
        ("bigquery", "DIV({int}, 2)"),
        ("all", "CAST({money} AS INTEGER)"),
        ("all but tsql", "LENGTH({text.})"),
        ("tsql snowflake", "LEN({text.})"),
        ("all but tsql", "CAST(EXTRACT(MONTH FROM {day.}) AS INTEGER)"),
        ("tsql snowflake databricks trino duckdb", "DAY({day})"),
        ("snowflake tsql redshift", "DATEDIFF(month, {day.}, {day})"),
        ("trino duckdb", "date_diff('month', {day.}, {day})"),
        ("bigquery", "DATE_DIFF({day.}, {day}, DAY)"),
        ("databricks", "datediff({day.}, {day})"),
        ("postgres snowflake oracle", "({day.} - {day.})"),
    ],
    "text": [
        ("all but tsql", "({text.} || {text})"),
        ("tsql redshift", "({text.} + {text})"),
        ("all", "CONCAT({text.}, {text})"),
        ("snowflake postgres duckdb databricks trino tsql", "CONCAT_WS('-', {text.}, {text})"),
        ("all", "UPPER({text})"),
        ("all", "TRIM({text})"),
        ("all", "REPLACE({text.}, 'b', 'c')"),
        ("all but tsql", "SUBSTR({text.}, 1, 2)"),
        ("all but oracle trino", "RIGHT({text.}, 1)"),
        ("all but oracle bigquery databricks", "CAST({int.} AS VARCHAR(20))"),
        ("bigquery databricks", "CAST({int.} AS STRING)"),
        ("oracle snowflake", "TO_CHAR({int.})"),
    ],
    "money": [
        ("all", "({money} + {money})"),
        ("all", "({money} * {int.})"),
        ("all", "ROUND({money}, 1)"),
        ("all but bigquery", "CAST({int} / 4 AS DECIMAL(12, 2))"),
        ("bigquery", "CAST({int} / 4 AS NUMERIC)"),
    ],
    "day": [
        ("snowflake tsql", "DATEADD(month, {int.}, {day})"),
        ("snowflake oracle databricks", "ADD_MONTHS({day}, {int.})"),
        ("snowflake oracle postgres duckdb redshift bigquery", "({day} + {int.})"),
        ("redshift", "CAST(DATEADD(day, {int.}, {day}) AS DATE)"),
        ("trino", "date_add('month', {int.}, {day})"),
        ("bigquery", "DATE_SUB({day}, INTERVAL {int.} MONTH)"),
        ("databricks", "date_add({day}, {int.})"),
        ("postgres duckdb trino", "CAST({day} + INTERVAL '1' MONTH AS DATE)"),
        ("all but bigquery tsql oracle", "CAST(DATE_TRUNC('month', {day}) AS DATE)"),
        ("bigquery", "DATE_TRUNC({day}, MONTH)"),
        ("oracle databricks", "TRUNC({day}, 'MM')"),
        ("tsql", "EOMONTH({day})"),
    ],
    "flag": [
        ("all but tsql oracle", "{test}"),
        ("all but tsql oracle", "COALESCE({flag.}, FALSE)"),
        ("tsql oracle", "CASE WHEN {test} THEN 1 ELSE 0 END"),
    ],
    "test": [
        *[("all", f"({{same.}} {comparison} {{same}})") for comparison in ("=", "<>", "<", ">=")],
        ("all", "({same.} IS NULL)"),
        ("all", "({same.} NOT IN ({same}, {same}))"),
        ("all", "({same.} BETWEEN {same} AND {same})"),
        ("all", "({text.} LIKE 'a%')"),
        ("all", "({test} AND {test})"),
        ("all", "({test} OR {test})"),
        ("all", "(NOT {test})"),
        ("all but tsql oracle", "{flag.}"),
        ("tsql oracle", "({flag.} = 1)"),
        ("all but oracle redshift", "({same.} IS DISTINCT FROM {same})"),
        ("snowflake", "EQUAL_NULL({same.}, {same.})"),
        ("databricks", "({same.} <=> {same.})"),
        ("oracle", "(DECODE({same.}, {same.}, 1, 0) = 0)"),
        ("snowflake postgres duckdb databricks redshift", "({text.} ILIKE '%A')"),
    ],
}


class Expressions:
    def __init__(self, rng: random.Random, dialect: str) -> None:
        self.rng = rng
        self.dialect = dialect

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def literal(self, kind: str, nulls: float = 0.0) -> str:
        return literal(self.dialect, kind, None if self.chance(nulls) else self.rng.choice(DOMAINS[kind]))

    def column(self, kind: str, aliases: Sequence[str]) -> str:
        return f"{self.rng.choice(aliases)}.{self.rng.choice([n for n, own in COLUMNS.items() if own == kind])}"

    def value(self, kind: str, aliases: Sequence[str], depth: int = 2) -> str:
        if depth <= 0 or self.chance(0.35):
            return self.column(kind, aliases) if self.chance(0.8) else self.literal(kind)
        forms = FORMS["same" if kind != "flag" and self.chance(0.35) else kind]
        if kind == "text" and among(self.dialect, "tsql redshift"):
            # Either of two texts that compare equal may be the greater.
            forms = [form for form in forms if not form[1].startswith(("GREATEST", "LEAST"))]
        return self.fill(forms, kind, aliases, depth)

    def test(self, aliases: Sequence[str], depth: int = 2) -> str:
        forms = [form for form in FORMS["test"] if depth > 1 or "{test}" not in form[1]]
        return self.fill(forms, self.rng.choice(["int", "int", "text", "money", "day"]), aliases, depth)

    def fill(self, forms: Sequence[tuple[str, str]], same: str, aliases: Sequence[str], depth: int) -> str:
        def part(hole: re.Match[str]) -> str:
            kind = same if hole[1] == "same" else hole[1]
            if kind == "test":
                return self.test(aliases, depth - 1)
            return self.column(kind, aliases) if hole[2] else self.value(kind, aliases, depth - 1)

        form = self.rng.choice([text for names, text in forms if among(self.dialect, names)])
        return re.sub(r"\{(\w+)(\.)?\}", part, form)
