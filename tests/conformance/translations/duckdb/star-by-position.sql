-- The stars pair by position, the opposite of Databricks.
CREATE TABLE berth (id INTEGER, depth INTEGER, width INTEGER);
CREATE TABLE survey (id INTEGER, width INTEGER, depth INTEGER);
INSERT INTO berth VALUES (1, 10, 20), (2, 11, 21);
INSERT INTO survey VALUES (2, 30, 12), (3, 31, 13);
MERGE INTO berth t USING survey s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *;
SELECT * FROM berth;
----
-- 1, 10, 20
-- 2, 30, 12
-- 3, 31, 13
