CREATE TABLE berth (id INT, depth INT, opened INT);
INSERT INTO berth VALUES (1, 10, 1990);
MERGE INTO berth t USING (SELECT * FROM VALUES (1, 12, 2024), (2, 13, 2025) AS v (id, depth, opened)) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET * EXCEPT (opened)
WHEN NOT MATCHED THEN INSERT * EXCEPT (depth);
SELECT * FROM berth;
----
-- 1, 12, 1990
-- 2, null, 2025
