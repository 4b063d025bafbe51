CREATE TABLE score (id INTEGER, points INTEGER, place INTEGER);
INSERT INTO score VALUES (1, 5, NULL), (2, 9, NULL), (3, NULL, NULL), (4, 9, NULL);
BEGIN TRANSACTION;
WITH ranked AS (SELECT id, dense_rank() OVER (ORDER BY points DESC) AS place FROM score)
MERGE INTO score USING ranked ON score.id = ranked.id
WHEN MATCHED AND score.points < 6 THEN DO NOTHING
WHEN MATCHED THEN UPDATE SET place = ranked.place;
COMMIT;
SELECT * FROM score;
----
-- 1, 5, null
-- 2, 9, 1
-- 3, null, 3
-- 4, 9, 1
