-- NOT IN is never true beside a NULL, and the subquery in SET sees the target as it was.
CREATE TABLE tank (id int, litres int);
CREATE TABLE fill (id int, litres int);
INSERT INTO tank VALUES (1, 10), (2, 20), (3, 30);
INSERT INTO fill VALUES (1, 1), (1, 2), (2, 5), (NULL, 9);
DELETE FROM tank WHERE id NOT IN (SELECT id FROM fill);
MERGE INTO tank t USING (SELECT DISTINCT id FROM fill) s ON t.id = s.id
WHEN MATCHED AND EXISTS (SELECT 1 FROM fill f WHERE f.id = t.id AND f.litres = 2)
  THEN UPDATE SET litres = t.litres + (SELECT sum(f.litres) FROM fill f WHERE f.id = s.id)
WHEN MATCHED THEN UPDATE SET litres = (SELECT sum(litres) FROM tank);
SELECT * FROM tank;
----
-- 1, 13
-- 2, 60
-- 3, 30
