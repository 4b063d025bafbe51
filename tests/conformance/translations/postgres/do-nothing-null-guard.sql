-- A NULL guard does not stop a row from reaching the next clause.
CREATE TABLE dock (id int, fee int, locked boolean);
INSERT INTO dock VALUES (1, 1, true), (2, 2, false), (3, 3, NULL);
MERGE INTO dock t USING (VALUES (1, 10), (2, 20), (3, 30), (4, -1), (5, NULL), (6, 60)) s (id, fee) ON t.id = s.id
WHEN MATCHED AND t.locked THEN DO NOTHING
WHEN MATCHED THEN UPDATE SET fee = s.fee
WHEN NOT MATCHED AND s.fee < 0 THEN DO NOTHING
WHEN NOT MATCHED THEN INSERT (id, fee) VALUES (s.id, s.fee);
SELECT * FROM dock;
----
-- 1, 1, true
-- 2, 20, false
-- 3, 30, null
-- 5, null, null
-- 6, 60, null
