CREATE TABLE passage (id bigint, body varchar, score double);
INSERT INTO passage VALUES (1, 'a\b', 0.5e0), (2, 'keep', 1e0);
MERGE INTO passage AS t USING (VALUES (1, 'x''y', 0.25e0), (3, 'new', NULL)) AS s (id, body, score) ON t.id = s.id
WHEN MATCHED THEN UPDATE SET body = t.body || s.body, score = t.score + s.score
WHEN NOT MATCHED THEN INSERT (id, body, score) VALUES (s.id, s.body, s.score);
SELECT * FROM passage;
----
-- 1, "a\\bx'y", 0.75
-- 2, "keep", 1
-- 3, "new", null
