-- The source has the target's columns in another order.
CREATE TABLE berth (id INT, depth INT, width INT);
CREATE TABLE survey (width INT, id INT, depth INT);
INSERT INTO berth VALUES (1, 10, 20), (2, 11, 21);
INSERT INTO survey VALUES (30, 2, 12), (31, 3, 13);
MERGE INTO berth USING survey ON berth.id = survey.id
WHEN MATCHED THEN UPDATE ALL BY NAME
WHEN NOT MATCHED THEN INSERT ALL BY NAME;
SELECT * FROM berth;
----
-- 1, 10, 20
-- 2, 12, 30
-- 3, 13, 31
