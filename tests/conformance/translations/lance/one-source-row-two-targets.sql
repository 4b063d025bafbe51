CREATE TABLE chunk (doc bigint, part integer, stale boolean);
INSERT INTO chunk VALUES (1, 1, false), (1, 2, false), (2, 1, false), (2, 2, NULL);
MERGE INTO chunk t USING (VALUES (1, 'edit'), (2, 'drop')) AS s (doc, op) ON t.doc = s.doc
WHEN MATCHED AND s.op = 'drop' AND NOT t.stale THEN DELETE
WHEN MATCHED THEN UPDATE SET stale = s.op = 'edit';
SELECT * FROM chunk;
----
-- 1, 1, true
-- 1, 2, true
-- 2, 2, false
