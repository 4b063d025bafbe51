-- snowflake bigquery databricks postgres duckdb trino lance tsql
CREATE TABLE tank (id INT, litres INT);
CREATE TABLE refill (id INT, litres INT);
INSERT INTO refill VALUES (7, 1), (7, 2), (7, 3);

-- Two updates by one clause.
DELETE FROM tank WHERE id = 7;
INSERT INTO tank VALUES (7, 0);
MERGE INTO tank t USING refill s ON t.id = s.id AND s.litres < 3
WHEN MATCHED THEN UPDATE SET litres = s.litres;
----
error multi-match

SELECT litres FROM tank;
----
0

-- Two updates by two clauses.
DELETE FROM tank WHERE id = 7;
INSERT INTO tank VALUES (7, 0);
MERGE INTO tank t USING refill s ON t.id = s.id AND s.litres < 3
WHEN MATCHED AND s.litres = 1 THEN UPDATE SET litres = 10
WHEN MATCHED THEN UPDATE SET litres = 20;
----
error multi-match
---- on trino lance
updated 2
---- on tsql
error invalid

SELECT litres FROM tank;
----
0
---- on trino lance
10
20

-- An update and a delete.
DELETE FROM tank WHERE id = 7;
INSERT INTO tank VALUES (7, 0);
MERGE INTO tank t USING refill s ON t.id = s.id AND s.litres < 3
WHEN MATCHED AND s.litres = 1 THEN DELETE
WHEN MATCHED THEN UPDATE SET litres = s.litres;
----
error multi-match
---- on trino lance
updated 1, deleted 1

SELECT litres FROM tank;
----
0
---- on trino lance
2

-- Two deletes by the only clause, which has no condition.
DELETE FROM tank WHERE id = 7;
INSERT INTO tank VALUES (7, 0);
MERGE INTO tank t USING refill s ON t.id = s.id AND s.litres < 3
WHEN MATCHED THEN DELETE;
----
deleted 1
---- on postgres duckdb trino lance
error multi-match

SELECT litres FROM tank;
----
---- on postgres duckdb trino lance
0

-- Two deletes by a clause with a condition.
DELETE FROM tank WHERE id = 7;
INSERT INTO tank VALUES (7, 0);
MERGE INTO tank t USING refill s ON t.id = s.id AND s.litres < 3
WHEN MATCHED AND s.litres > 0 THEN DELETE;
----
deleted 1
---- on databricks postgres duckdb trino lance
error multi-match

SELECT litres FROM tank;
----
---- on databricks postgres duckdb trino lance
0

-- An update, and one pair that reaches no clause.
DELETE FROM tank WHERE id = 7;
INSERT INTO tank VALUES (7, 0);
MERGE INTO tank t USING refill s ON t.id = s.id AND s.litres < 3
WHEN MATCHED AND s.litres = 1 THEN UPDATE SET litres = s.litres;
----
updated 1

SELECT litres FROM tank;
----
1

-- An update, and two pairs that reach no clause.
DELETE FROM tank WHERE id = 7;
INSERT INTO tank VALUES (7, 0);
MERGE INTO tank t USING refill s ON t.id = s.id
WHEN MATCHED AND s.litres = 1 THEN UPDATE SET litres = s.litres;
----
updated 1
---- on trino lance
error multi-match

SELECT litres FROM tank;
----
1
---- on trino lance
0

-- No MATCHED clause at all.
DELETE FROM tank WHERE id = 7;
INSERT INTO tank VALUES (7, 0);
MERGE INTO tank t USING refill s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, litres) VALUES (s.id, s.litres);
----
unchanged
---- on trino lance
error multi-match

SELECT litres FROM tank;
----
0
