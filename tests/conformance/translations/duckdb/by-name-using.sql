-- USING stands for ON, and BY NAME leaves alone the columns that the source lacks.
CREATE TABLE berth (id INTEGER, depth INTEGER, width INTEGER);
INSERT INTO berth VALUES (1, 10, 20);
MERGE INTO berth USING (SELECT * FROM (VALUES (30, 1), (31, 2)) v (width, id)) s USING (id)
WHEN MATCHED THEN UPDATE BY NAME
WHEN NOT MATCHED THEN INSERT BY NAME;
SELECT * FROM berth;
----
-- 1, 10, 30
-- 2, null, 31
