CREATE TABLE counter (shard varchar, hits bigint);
INSERT INTO counter VALUES (NULL, 7), ('a', 9);
MERGE INTO counter t USING (VALUES (NULL, 2), ('a', 2), ('b', 2)) AS s (shard, n) ON t.shard IS NOT DISTINCT FROM s.shard
WHEN MATCHED THEN UPDATE SET hits = t.hits / s.n
WHEN NOT MATCHED THEN INSERT VALUES (s.shard, s.n);
SELECT * FROM counter;
----
-- null, 3
-- "a", 4
-- "b", 2
