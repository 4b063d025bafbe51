-- INSERT ROW pairs by position, whatever the names.
CREATE TABLE berth (id INT64, depth INT64, width INT64);
CREATE TABLE survey (id INT64, width INT64, depth INT64);
INSERT berth VALUES (1, 10, 20);
INSERT survey VALUES (1, 0, 0), (2, 30, 12);
MERGE berth t USING survey s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT ROW;
SELECT * FROM berth;
----
-- 1, 10, 20
-- 2, 30, 12
