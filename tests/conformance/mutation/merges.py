"""Load jobs put together from everyday parts. One condition stands on each line, for the mutations to work on."""

from __future__ import annotations

import random

TABLES = """\
CREATE TABLE parcel (parcel_id INT NOT NULL, depot INT, sent_on DATE, state VARCHAR(12), weight NUMERIC(8, 2),
  pieces INT, seen_at TIMESTAMP, live BOOLEAN);
CREATE TABLE scan (scan_no INT PRIMARY KEY, parcel_id INT NOT NULL, depot INT, sent_on DATE, state VARCHAR(12),
  weight NUMERIC(8, 2), pieces INT, seen_at TIMESTAMP, op VARCHAR(1) NOT NULL);
CREATE TABLE depot (depot INT PRIMARY KEY, region VARCHAR(12), capacity INT, open BOOLEAN NOT NULL);
"""

COLUMNS = "e.parcel_id, e.depot, e.sent_on, e.state, e.weight, e.pieces, e.seen_at, e.op"

ROW_FILTERS = [
    "e.sent_on >= DATE '2024-03-10'",
    "e.pieces > 0",
    "e.weight <= 30",
    "e.state IN ('new', 'held', 'done')",
    "e.state <> 'void'",
    "e.state LIKE 'h%'",
    "e.depot IS NOT NULL",
    "e.seen_at < TIMESTAMP '2024-03-12 00:00:00'",
    "e.weight * e.pieces < 60",
    "EXTRACT(DAY FROM e.sent_on) < 12",
    "EXISTS (SELECT 1 FROM depot x WHERE x.depot = e.depot AND x.open)",
]

SOURCES = [
    """SELECT * FROM (
  SELECT {columns}, ROW_NUMBER() OVER (PARTITION BY e.parcel_id ORDER BY e.seen_at DESC NULLS LAST, e.scan_no DESC) AS n
  FROM scan e
  WHERE TRUE{filters}
) r WHERE r.n = 1""",
    """SELECT e.parcel_id, MIN(e.depot) AS depot, MIN(e.sent_on) AS sent_on, MAX(e.state) AS state,
  SUM(e.weight) AS weight,
  COUNT(e.pieces) AS pieces, MAX(e.seen_at) AS seen_at, MIN(e.op) AS op
FROM scan e
WHERE TRUE{filters}
GROUP BY e.parcel_id
HAVING COUNT(*) < 3""",
    """WITH latest AS (SELECT parcel_id, MAX(scan_no) AS scan_no FROM scan GROUP BY parcel_id)
SELECT {columns}
FROM scan e
JOIN latest l ON l.scan_no = e.scan_no
LEFT JOIN depot d ON d.depot = e.depot
  AND d.region = 'north'
WHERE COALESCE(d.capacity, 0) < 10{filters}""",
    """SELECT DISTINCT ON (e.parcel_id) {columns}
FROM scan e
JOIN depot d ON d.depot = e.depot
WHERE e.pieces <= d.capacity
  AND e.seen_at > (SELECT COALESCE(MIN(p.seen_at), TIMESTAMP '2024-01-01 00:00:00') FROM parcel p){filters}
ORDER BY e.parcel_id, e.scan_no DESC""",
    """SELECT u.parcel_id, MAX(u.depot) AS depot, MAX(u.sent_on) AS sent_on, MIN(u.state) AS state,
  SUM(u.weight) AS weight,
  SUM(u.pieces) AS pieces, MAX(u.seen_at) AS seen_at, MAX(u.op) AS op
FROM (
  SELECT {columns} FROM scan e WHERE e.op = 'I'
  UNION ALL
  SELECT {columns} FROM scan e WHERE e.op <> 'I'{filters}
) u GROUP BY u.parcel_id""",
]

JOIN_TESTS = [
    "t.depot = s.depot",
    "t.sent_on IS NOT DISTINCT FROM s.sent_on",
    "t.live",
    "t.sent_on >= DATE '2024-03-09'",
]

GUARDS = [
    "s.seen_at > t.seen_at",
    "t.state IS DISTINCT FROM s.state",
    "(t.weight <> s.weight OR t.pieces <> s.pieces)",
    "COALESCE(t.pieces, 0) < s.pieces",
    "s.sent_on - t.sent_on <= 2",
    "UPPER(s.state) = 'DONE'",
]

ASSIGNMENTS = [
    "state = COALESCE(s.state, t.state)",
    "weight = ROUND(s.weight, 1)",
    "pieces = t.pieces + s.pieces",
    "seen_at = GREATEST(t.seen_at, s.seen_at)",
    "live = CASE WHEN s.weight > 10 THEN FALSE ELSE t.live END",
    "depot = NULLIF(s.depot, 2)",
]

INSERT = """INSERT (parcel_id, depot, sent_on, state, weight, pieces, seen_at, live)
  VALUES (s.parcel_id, s.depot, s.sent_on, TRIM(s.state), s.weight, COALESCE(s.pieces, 1), s.seen_at, TRUE)"""


def make_merge(seed: int) -> str:
    dice = random.Random(seed)

    def tests(choices: list[str], least: int, most: int) -> str:
        return "".join(f"\n  AND {test}" for test in dice.sample(choices, dice.randint(least, most)))

    def update() -> str:
        return "UPDATE SET " + ", ".join(dice.sample(ASSIGNMENTS, dice.randint(1, 3)))

    source = SOURCES[seed % len(SOURCES)].format(columns=COLUMNS, filters=tests(ROW_FILTERS, 1, 3))
    clauses = []
    if dice.random() < 0.5:
        clauses.append("WHEN MATCHED\n  AND s.op = 'D'\nTHEN DELETE")
    clauses.append(f"WHEN MATCHED{tests(GUARDS, 1, 2)}\nTHEN {update()}")
    if dice.random() < 0.4:
        clauses.append(f"WHEN MATCHED\n  AND s.weight >= 5\nTHEN {update()}")
    clauses.append(f"WHEN NOT MATCHED\n  AND s.op <> 'D'\nTHEN {INSERT}")
    if dice.random() < 0.3:
        clauses.append("WHEN NOT MATCHED BY SOURCE\n  AND t.sent_on < DATE '2024-03-11'\nTHEN UPDATE SET live = FALSE")
    head = f"MERGE INTO parcel t\nUSING (\n{source}\n) s\nON t.parcel_id = s.parcel_id{tests(JOIN_TESTS, 0, 2)}"
    return "\n".join([head, *clauses])
