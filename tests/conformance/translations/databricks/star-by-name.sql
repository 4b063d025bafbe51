-- The stars pair by name, and pass over the source's other columns.
CREATE TABLE berth (id INT, depth INT, width INT) USING DELTA;
CREATE TABLE survey (width INT, note STRING, depth INT, id INT);
INSERT INTO berth VALUES (1, 10, 20), (2, 11, 21);
INSERT INTO survey VALUES (30, 'x', 12, 2), (31, 'y', 13, 3);
MERGE INTO berth t USING survey s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *;
SELECT * FROM berth;
----
-- 1, 10, 20
-- 2, 12, 30
-- 3, 13, 31
