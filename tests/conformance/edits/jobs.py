"""Random PostgreSQL scripts of several statements, each with an edited twin and some databases."""

from __future__ import annotations

import random

from .clauses import clauses_of
from .pair import Pair
from .tokens import tokenize

TABLES = (
    "CREATE TABLE kiln (id INT PRIMARY KEY, heat INT CHECK (heat < 9));\n"
    "CREATE TABLE firing (id INT PRIMARY KEY, heat INT);\n"
    "CREATE TABLE tally (id INT, heat INT);\n"
    "CREATE VIEW warm AS SELECT id, heat FROM firing WHERE heat > 1;\n"
)


def trigger(event: str, body: str) -> str:
    return (
        f"CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {body}; RETURN NULL; END $$;\n"
        f"CREATE TRIGGER noted AFTER {event} EXECUTE FUNCTION note();\n"
    )


def shelf(action: str) -> tuple[str, str]:
    rows = "INSERT INTO shelf SELECT id FROM kiln WHERE id % 2 = 1;"
    return f"CREATE TABLE shelf (id INT REFERENCES kiln (id) {action});\n", rows


def child(parent: str) -> tuple[str, str]:
    return f"CREATE TABLE annex () INHERITS ({parent});\n", "INSERT INTO annex VALUES (1, 2), (3, NULL);"


# More definitions, and rows for them.
EXTRAS = [
    *[("", "")] * 4,
    shelf(""),
    shelf("ON DELETE CASCADE ON UPDATE CASCADE"),
    shelf("ON DELETE SET NULL"),
    shelf("DEFERRABLE INITIALLY DEFERRED"),
    child("kiln"),
    child("firing"),
    (trigger("UPDATE OR DELETE ON kiln FOR EACH ROW", "INSERT INTO tally VALUES (OLD.id, OLD.heat)"), ""),
    (trigger("DELETE OR INSERT ON kiln FOR EACH STATEMENT", "INSERT INTO tally VALUES (0, 0)"), ""),
    (trigger("TRUNCATE ON tally", "DELETE FROM firing"), ""),
]

MERGE = "MERGE INTO kiln t USING {} s ON t.id = s.id WHEN MATCHED {}THEN UPDATE SET heat = s.heat"
INSERTS = " WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.heat)"
UPDATE = "UPDATE kiln t SET heat = s.heat FROM firing s WHERE t.id = s.id"
COPY = "INSERT INTO kiln SELECT * FROM firing"
# The members of a family do the same on plain tables, or nearly. Statements are separated by "; ".
FAMILIES = [
    [
        MERGE.format("firing", "") + INSERTS,
        MERGE.format("firing", "AND t.heat IS DISTINCT FROM s.heat ") + INSERTS,
        MERGE.format("ONLY firing", "") + INSERTS,
        f"DELETE FROM kiln WHERE id IN (SELECT id FROM firing); {COPY}",
        f"{UPDATE}; {COPY} WHERE id NOT IN (SELECT id FROM kiln)",
    ],
    [MERGE.format("firing", ""), UPDATE, f"{UPDATE} AND t.heat IS DISTINCT FROM s.heat", f"{UPDATE}; {UPDATE}"],
    [MERGE.format("warm", ""), MERGE.format("firing", "AND s.heat > 1 "), f"{UPDATE} AND s.heat > 1"],
    ["DELETE FROM kiln", "TRUNCATE kiln", "TRUNCATE kiln CASCADE", "DELETE FROM ONLY kiln", "TRUNCATE ONLY kiln"],
    [
        "DELETE FROM tally",
        "TRUNCATE tally",
        "DROP TABLE tally",
        "DROP TABLE tally; CREATE TABLE tally (id INT, heat INT)",
    ],
    ["DELETE FROM firing", "TRUNCATE firing", "DROP TABLE firing CASCADE", "DROP TABLE firing", "DELETE FROM warm"],
    ["DELETE FROM kiln WHERE heat < 2 OR heat IS NULL", "DELETE FROM kiln WHERE COALESCE(heat, 0) < 2"],
    ["DELETE FROM kiln WHERE FALSE", "UPDATE kiln SET heat = heat", "UPDATE kiln SET id = id", "ANALYZE kiln"],
    ["UPDATE kiln SET id = id + 10", "UPDATE kiln SET id = id + 20; UPDATE kiln SET id = id - 10"],
    ["UPDATE kiln SET heat = heat + 2", "UPDATE kiln SET heat = heat + 1; UPDATE kiln SET heat = heat + 1"],
    ["INSERT INTO tally SELECT id, heat FROM kiln", "INSERT INTO tally SELECT DISTINCT id, heat FROM kiln"],
    [
        "INSERT INTO tally SELECT id, 6 / heat FROM firing",
        "INSERT INTO tally SELECT id, 6 / NULLIF(heat, 0) FROM firing",
    ],
    [COPY, f"{COPY} ON CONFLICT DO NOTHING", "INSERT INTO kiln VALUES (1, 1)", "INSERT INTO kiln VALUES (7, 9)"],
    [
        "CREATE TABLE spare AS SELECT * FROM firing",
        "CREATE TABLE spare AS SELECT * FROM firing WITH NO DATA",
        "CREATE TABLE spare (id INT, heat INT); INSERT INTO spare SELECT * FROM firing",
        "CREATE TABLE spare (id INT, heat INT)",
        "CREATE TABLE spare AS SELECT * FROM firing; DROP TABLE spare",
        "CREATE VIEW spare AS SELECT * FROM firing",
    ],
    ["DROP TABLE IF EXISTS spare", "DROP TABLE spare", "DROP VIEW warm", "DROP VIEW IF EXISTS spare"],
    ["CREATE TABLE IF NOT EXISTS tally (id INT, heat INT)", "CREATE TABLE tally (id INT, heat INT)"],
    [
        f"CREATE OR REPLACE VIEW warm AS SELECT id, heat FROM firing WHERE heat {test}"
        for test in ("> 1", ">= 2", "> 2")
    ],
    ["ALTER TABLE tally ADD more INT", "ALTER TABLE tally ADD more INT DEFAULT 1", "ALTER TABLE tally RENAME TO spare"],
    ["CREATE INDEX ON tally (id)", "CREATE UNIQUE INDEX ON tally (id)", "COMMENT ON TABLE tally IS 'sums'"],
    ["SET TIME ZONE 'Asia/Tokyo'", "SET TIME ZONE 'UTC'", "SET session_replication_role = replica"],
]
CONTROL = ["BEGIN", "COMMIT", "ROLLBACK"]
FRAMES = [*[[]] * 4, *[["BEGIN", "COMMIT"]] * 3, ["BEGIN"], ["BEGIN", "ROLLBACK"], ["COMMIT", "ROLLBACK"]]


def in_frame(steps: list[str], rng: random.Random) -> list[str]:
    steps = steps.copy()
    places = sorted(rng.randint(0, len(steps)) for _ in range(2))
    for at, word in reversed(list(zip(places, rng.choice(FRAMES)))):
        steps.insert(at, word)
    return steps


def edited(steps: list[str], rng: random.Random) -> list[str]:
    steps = steps.copy()
    at = rng.randrange(len(steps))
    kind = rng.choice(["replace"] * 4 + ["remove", "add", "move", "frame", "clause"])
    if kind == "replace":
        steps[at] = rng.choice(next((family for family in FAMILIES if steps[at] in family), CONTROL))
    elif kind == "remove":
        del steps[at]
    elif kind == "add":
        steps.insert(rng.randint(0, len(steps)), rng.choice(rng.choice([*FAMILIES, CONTROL])))
    elif kind == "move":
        steps.insert(rng.randrange(len(steps)), steps.pop(at))
    elif kind == "frame":
        steps = in_frame([step for step in steps if step not in CONTROL], rng)
    elif clauses := [each for each in clauses_of(tokenize(steps[at]))[1:] if each.symbols]:
        clause = rng.choice(clauses)
        steps[at] = f"{steps[at][: clause.start]} {steps[at][clause.end :]}"
    return steps


def database(rng: random.Random) -> str:
    inserts = []
    for table in ("kiln", "firing", "tally"):
        pick = rng.choices if table == "tally" else rng.sample
        heats = ["NULL", "0", "1", "2", "3", "7", *["9"] * (table == "firing")]
        rows = [f"({key}, {rng.choice(heats)})" for key in pick(range(1, 6), k=rng.randint(1, 4))]
        inserts.append(f"INSERT INTO {table} VALUES {', '.join(rows)};")
    return "\n".join(inserts)


def job_pair(rng: random.Random, databases: int) -> Pair:
    definitions, rows = rng.choice(EXTRAS)
    families = [rng.choice(FAMILIES[:3]), *rng.sample(FAMILIES, rng.randint(1, 3))]
    rng.shuffle(families)
    steps = changed = in_frame([rng.choice(family) for family in families], rng)
    while changed == steps:
        changed = edited(steps, rng)
    before, after = ("; ".join(side).split("; ") for side in rng.sample([steps, changed], 2))
    return Pair(TABLES + definitions, before, after, [f"{database(rng)}\n{rows}" for _ in range(databases)])
