-- Each UPDATE moves a key across the join, so two statements in either order would be wrong.
CREATE TABLE seat (id int, holder text);
INSERT INTO seat VALUES (1, 'a'), (2, 'b');
MERGE INTO seat t USING (VALUES (1), (3)) s (id) ON t.id = s.id
WHEN MATCHED THEN UPDATE SET id = 9
WHEN NOT MATCHED THEN INSERT VALUES (s.id, 'new')
WHEN NOT MATCHED BY SOURCE THEN UPDATE SET id = t.id + 1;
SELECT * FROM seat;
----
-- 9, "a"
-- 3, "b"
-- 3, "new"
