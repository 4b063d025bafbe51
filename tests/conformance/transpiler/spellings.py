"""How each dialect writes types, literals and expressions. Written apart from src/dialect, so as to check it."""

from __future__ import annotations

from collections.abc import Sequence

DIALECTS = ("snowflake", "trino", "lance", "databricks", "bigquery", "postgres", "duckdb", "tsql", "oracle", "redshift")

COMMON_TYPES = {
    "int": "INTEGER",
    "text": "VARCHAR(200)",
    "money": "DECIMAL(12, 2)",
    "float": "DOUBLE PRECISION",
    "day": "DATE",
    "time": "TIMESTAMP",
    "flag": "BOOLEAN",
}
OWN_TYPES = {
    "snowflake": {"money": "NUMBER(12, 2)", "time": "TIMESTAMP_NTZ"},
    "trino": {"text": "VARCHAR", "float": "DOUBLE", "time": "TIMESTAMP(6)"},
    "databricks": {"text": "STRING", "float": "DOUBLE", "time": "TIMESTAMP"},
    "bigquery": {"int": "INT64", "text": "STRING", "money": "NUMERIC(12, 2)", "float": "FLOAT64", "time": "DATETIME"},
    "postgres": {"text": "TEXT"},
    "tsql": {"text": "NVARCHAR(200)", "float": "FLOAT", "time": "DATETIME2(6)", "flag": "BIT"},
    "oracle": {
        "int": "NUMBER(9)",
        "text": "VARCHAR2(200)",
        "money": "NUMBER(12, 2)",
        "float": "BINARY_DOUBLE",
        "flag": "NUMBER(1)",
    },
}


def language(dialect: str) -> str:
    return "trino" if dialect == "lance" else dialect


def among(dialect: str, names: str) -> bool:
    """`names` lists dialects, or is `all`, or `all but` and a list. Lance goes with Trino."""
    words = names.split()
    return (language(dialect) in words) != (words[0] == "all")


def type_name(dialect: str, kind: str) -> str:
    return OWN_TYPES.get(language(dialect), {}).get(kind, COMMON_TYPES[kind])


def literal(dialect: str, kind: str, value: str | None) -> str:
    if value is None:
        return f"CAST(NULL AS {'NUMERIC' if (dialect, kind) == ('bigquery', 'money') else type_name(dialect, kind)})"
    if kind == "text":
        if among(dialect, "snowflake databricks bigquery redshift"):
            return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
        return ("N'" if dialect == "tsql" and not value.isascii() else "'") + value.replace("'", "''") + "'"
    if kind in ("day", "time"):
        name = type_name(dialect, kind)
        return f"CAST('{value}' AS {name})" if dialect == "tsql" else f"{name.split('(')[0].split('_')[0]} '{value}'"
    if kind == "flag" and not among(dialect, "tsql oracle"):
        return "TRUE" if value == "1" else "FALSE"
    return f"NUMERIC '{value}'" if (dialect, kind) == ("bigquery", "money") else value


def query_of_rows(dialect: str, names: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A query of literal rows, in a form that every engine has."""
    table = " FROM dual" if dialect == "oracle" else ""
    first = [f"{cell} AS {name}" for cell, name in zip(rows[0], names)]
    return "\nUNION ALL ".join(f"SELECT {', '.join(row)}{table}" for row in [first, *rows[1:]])


def values(rows: Sequence[Sequence[str]]) -> str:
    return "VALUES " + ",\n  ".join(f"({', '.join(row)})" for row in rows)


def filled_table(dialect: str, name: str, columns: dict[str, str], rows: Sequence[Sequence[str]]) -> str:
    definitions = ", ".join(f"{column} {type_name(dialect, kind)}" for column, kind in columns.items())
    create = f"CREATE TABLE {name} ({definitions});\n"
    if not rows:
        return create
    source = query_of_rows(dialect, list(columns), rows) if dialect == "oracle" else values(rows)
    return f"{create}INSERT INTO {name} {source};\n"
