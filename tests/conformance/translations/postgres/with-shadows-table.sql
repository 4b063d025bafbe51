-- The CTE hides the table that it reads, and a guard reads another CTE.
CREATE TABLE price (id int, cents int);
CREATE TABLE offer (id int, cents int);
INSERT INTO price VALUES (1, 100), (2, 200);
INSERT INTO offer VALUES (1, 7), (1, 5), (2, 9);
WITH offer (id, cents) AS (SELECT id, min(cents) FROM offer GROUP BY id), frozen AS (SELECT 2 AS id)
MERGE INTO price t USING offer s ON t.id = s.id
WHEN MATCHED AND s.id NOT IN (SELECT id FROM frozen) THEN UPDATE SET cents = s.cents;
SELECT * FROM price;
----
-- 1, 5
-- 2, 200
