-- Rows that share a key, or are wholly equal, are each judged by themselves.
CREATE TABLE tag (id INT64, hits INT64);
INSERT tag VALUES (1, 1), (1, 1), (2, 1), (2, 1), (2, 7), (NULL, 1), (NULL, 1);
MERGE tag t USING (SELECT 1 AS id UNION ALL SELECT 3) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET hits = hits + 100
WHEN NOT MATCHED THEN INSERT (id, hits) VALUES (id, 0)
WHEN NOT MATCHED BY SOURCE AND hits > 5 THEN DELETE
WHEN NOT MATCHED BY SOURCE THEN UPDATE SET hits = hits + 5;
SELECT * FROM tag;
----
-- 1, 101
-- 1, 101
-- 2, 6
-- 2, 6
-- null, 6
-- null, 6
-- 3, 0
