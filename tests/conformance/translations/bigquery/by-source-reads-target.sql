-- The source is read from the target, once, before anything changes.
CREATE TABLE rung (id INT64, height INT64);
INSERT rung VALUES (1, 10), (2, 20), (3, 30);
MERGE rung t USING (SELECT id + 1 AS id, height FROM rung) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET height = s.height
WHEN NOT MATCHED THEN INSERT ROW
WHEN NOT MATCHED BY SOURCE THEN DELETE;
SELECT * FROM rung;
----
-- 2, 10
-- 3, 20
-- 4, 30
