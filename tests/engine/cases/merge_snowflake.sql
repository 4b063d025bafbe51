-- snowflake
CREATE TABLE crane (id INT, reach INT, state VARCHAR);
CREATE TABLE survey (id INT, scrapped BOOLEAN, refitted BOOLEAN, reach INT, state VARCHAR);
INSERT INTO crane VALUES (1, 15, 'idle'), (2, 25, 'idle'), (3, 35, 'busy');
INSERT INTO survey VALUES (1, TRUE, FALSE, 15, 'idle'), (2, FALSE, TRUE, 28, 'new'), (3, FALSE, FALSE, 38, 'odd'),
                          (4, FALSE, FALSE, 45, 'idle');

-- Each pair takes its first true clause.
MERGE INTO crane USING survey ON crane.id = survey.id
WHEN MATCHED AND survey.scrapped THEN DELETE
WHEN MATCHED AND survey.refitted THEN UPDATE SET reach = survey.reach, state = survey.state
WHEN MATCHED THEN UPDATE SET reach = survey.reach
WHEN NOT MATCHED THEN INSERT (id, reach, state) VALUES (survey.id, survey.reach, survey.state);
----
inserted 1, updated 2, deleted 1

SELECT * FROM crane;
----
2 | 28 | new
3 | 38 | busy
4 | 45 | idle

-- An update that changes no value still counts.
MERGE INTO crane t USING (SELECT 'idle' AS state, 4 AS id, 45 AS reach UNION ALL SELECT 'new', 5, 55) s ON t.id = s.id
WHEN MATCHED THEN UPDATE ALL BY NAME
WHEN NOT MATCHED THEN INSERT ALL BY NAME;
----
inserted 1, updated 1

SELECT * FROM crane WHERE id > 3;
----
4 | 45 | idle
5 | 55 | new

-- Matching sees the table as it was, so duplicates without a match all go in, and so do NULL keys.
CREATE TABLE twice (id INT, reach INT);
INSERT INTO twice VALUES (8, 81), (8, 82), (NULL, 0);
MERGE INTO crane t USING twice s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET reach = s.reach
WHEN NOT MATCHED THEN INSERT (id, reach) VALUES (s.id, s.reach);
----
inserted 3

MERGE INTO crane t USING twice s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET reach = s.reach
WHEN NOT MATCHED THEN INSERT (id, reach) VALUES (s.id, s.reach);
----
error multi-match

SELECT COUNT(*) FROM crane;
----
7

-- One source row changes every row that it matches.
MERGE INTO crane t USING (SELECT id, MAX(reach) AS reach FROM twice GROUP BY id) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET reach = s.reach;
----
updated 2

-- The rule counts rows, even equal ones.
MERGE INTO crane t USING (SELECT 2 AS id FROM twice) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET reach = 0;
----
error multi-match

ALTER SESSION SET ERROR_ON_NONDETERMINISTIC_MERGE = FALSE;
MERGE INTO crane t USING (SELECT 2 AS id FROM twice) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET reach = 0;
----
updated 1

MERGE INTO crane t USING twice s ON t.id = 2 WHEN MATCHED THEN UPDATE SET reach = s.reach;
----
nondeterministic

MERGE INTO crane t USING twice s ON t.id = 3 WHEN MATCHED AND s.reach = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET reach = 1;
----
nondeterministic

ALTER SESSION UNSET ERROR_ON_NONDETERMINISTIC_MERGE;
MERGE INTO crane t USING twice s ON t.id = 2 WHEN MATCHED THEN UPDATE SET reach = s.reach;
----
error multi-match

-- Keys are not enforced; NOT NULL and CHECK are.
CREATE TABLE hook (id INT PRIMARY KEY, tons INT NOT NULL CHECK (tons > 0));
INSERT INTO hook VALUES (1, 1), (1, 2);
INSERT INTO hook VALUES (2, 2), (3, NULL);
----
error constraint

UPDATE hook SET tons = tons - 1;
----
error constraint

SELECT * FROM hook;
----
1 | 1
1 | 2
