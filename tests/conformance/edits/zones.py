"""Pairs of scripts that are alike in some time zones, with databases under several session zones."""

from __future__ import annotations

import itertools
import random

from .pair import Pair

TABLES = (
    "CREATE TABLE firing (id INT PRIMARY KEY, lit TIMESTAMPTZ, wall TIMESTAMP, day DATE);\n"
    "CREATE TABLE kiln (id INT PRIMARY KEY, lit TIMESTAMPTZ, wall TIMESTAMP, day DATE, note TEXT);\n"
)
ZONES = ["UTC", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe"]
# Near midnight, and before, in and after the hours that New York and Lord Howe skip or repeat.
MOMENTS = [
    *("2025-01-01 00:00", "2025-01-31 23:30", "2025-06-15 12:00", "2025-03-01 02:00"),
    *("2025-03-08 12:00", "2025-03-09 02:30", "2025-03-09 06:30", "2025-03-09 12:00"),
    *("2025-11-01 12:00", "2025-11-02 01:30", "2025-11-02 05:30", "2025-11-02 06:30"),
    *("2025-04-05 12:00", "2025-04-05 14:45", "2025-10-04 12:00", "2025-10-05 02:15", "1985-06-01 18:20"),
]
UTC, YORK = "AT TIME ZONE 'UTC'", "AT TIME ZONE 'America/New_York'"
# A column of kiln, and values for it. Any two of one list make a pair.
FAMILIES = [
    ("day", ["lit::date", "CAST(lit AS DATE)", f"(lit {UTC})::date", f"(lit {YORK})::date", "lit::timestamp::date"]),
    ("day", ["lit", "date_trunc('day', lit)", f"date_trunc('day', lit {UTC})"]),
    ("day", ["day", "day::timestamptz::date", f"(day::timestamptz {UTC})::date"]),
    ("wall", ["lit", "lit::timestamp", f"lit {UTC}", f"lit {YORK}", "timezone('UTC', lit)", "lit AT TIME ZONE 'EST'"]),
    ("wall", ["wall", "wall::timestamptz", f"wall {UTC} {UTC}", f"wall {YORK} {YORK}", f"wall {UTC}"]),
    ("wall", ["lit AT TIME ZONE 'Asia/Kolkata'", f"lit {UTC} + INTERVAL '330 minutes'", "lit AT TIME ZONE '+05:30'"]),
    ("wall", ["lit AT TIME ZONE 'Asia/Kathmandu'", f"lit {UTC} + INTERVAL '345 minutes'"]),
    ("wall", ["wall + INTERVAL '1 day'", "wall + INTERVAL '24 hours'", "wall::timestamptz + INTERVAL '24 hours'"]),
    ("lit", ["lit", "lit::timestamp", f"lit {UTC} {UTC}", f"lit {YORK} {YORK}", f"lit {UTC}"]),
    ("lit", ["wall", "wall::timestamptz", f"wall {UTC}", f"wall {YORK}"]),
    ("lit", ["lit + INTERVAL '1 day'", "lit + INTERVAL '24 hours'", "lit + INTERVAL '1440 minutes'"]),
    ("lit", ["lit + INTERVAL '1 day'", f"(lit {UTC} + INTERVAL '1 day') {UTC}", "lit::timestamp + INTERVAL '1 day'"]),
    ("lit", ["lit", "lit + INTERVAL '1 day' - INTERVAL '1 day'", "lit + INTERVAL '1 hour' - INTERVAL '1 hour'"]),
    ("lit", ["date_trunc('day', lit)", "lit::date", "date_trunc('day', lit, 'UTC')"]),
    ("lit", ["TIMESTAMPTZ '2025-01-01 00:00'", "TIMESTAMPTZ '2025-01-01 00:00+00'", "TIMESTAMP '2025-01-01 00:00'"]),
    ("lit", ["'2025-01-01 00:00'", "'2025-01-01 00:00+00'", "'2025-01-01 01:00+01'"]),
    ("note", ["lit > wall", "lit::timestamp > wall", f"lit {UTC} > wall", "lit > wall::timestamptz"]),
    ("note", ["lit >= day", "lit::date >= day", f"lit {UTC} >= day"]),
    ("note", ["lit >= '2025-01-01'", "lit >= '2025-01-01 00:00+00'", "lit::date >= '2025-01-01'"]),
    ("note", ["EXTRACT(hour FROM lit)", f"EXTRACT(hour FROM lit {UTC})", "EXTRACT(hour FROM lit::timestamp)"]),
    ("note", ["EXTRACT(epoch FROM lit)", f"EXTRACT(epoch FROM lit {UTC})", "EXTRACT(epoch FROM lit::timestamp)"]),
    ("note", ["to_char(lit, 'YYYY-MM-DD')", f"to_char(lit {UTC}, 'YYYY-MM-DD')", "lit::date::text"]),
    ("note", ["lit > wall", "wall < lit", "NOT lit <= wall", f"wall < lit {UTC}"]),
    ("note", ["lit >= day", "day <= lit", "lit > day OR lit = day", "day <= lit::date"]),
    ("lit", ["GREATEST(lit, wall)", "GREATEST(wall, lit)", f"GREATEST(lit, wall {UTC})"]),
    ("note", ["lit::text", "lit::timestamp::text || '+00'"]),
]


def database(zone: str, rng: random.Random) -> str:
    """Each moment is in one row as both `lit` and `wall`, and in another beside a random one."""
    moments = [*zip(MOMENTS, MOMENTS), *zip(MOMENTS, rng.sample(MOMENTS, len(MOMENTS)))]
    rows = ", ".join(f"({key}, '{lit}+00', '{wall}', '{wall[:10]}')" for key, (lit, wall) in enumerate(moments))
    return f"INSERT INTO firing VALUES {rows};\nSET TIME ZONE '{zone}';"


def load(column: str, value: str) -> str:
    return (
        f"MERGE INTO kiln t USING (SELECT id, {value} AS v FROM firing) s ON t.id = s.id "
        f"WHEN NOT MATCHED THEN INSERT (id, {column}) VALUES (s.id, s.v)"
    )


def zone_pairs(rng: random.Random) -> list[Pair]:
    """Each pair of values twice: in the session's zone, and after a SET TIME ZONE on one side or on both."""
    pairs = []
    for column, values in FAMILIES:
        databases = [database(zone, rng) for zone in ZONES]
        for first, second in itertools.combinations(values, 2):
            before, after = load(column, first), load(column, second)
            setting = f"SET TIME ZONE '{rng.choice(ZONES)}'"
            other = [setting, after] if rng.random() < 0.8 else [before]
            pairs += [Pair(TABLES, [before], [after], databases), Pair(TABLES, [setting, before], other, databases)]
    return pairs
