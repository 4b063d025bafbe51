-- postgres duckdb snowflake trino
CREATE TABLE pier (id INT, name VARCHAR(10));
CREATE TABLE boat (pier_id INT, name VARCHAR(10), tons INT);
INSERT INTO pier VALUES (1, 'north'), (2, 'south'), (NULL, 'lost');
INSERT INTO boat VALUES (1, 'ada', 10), (1, 'bo', 20), (3, 'cy', 30), (NULL, 'di', NULL);

SELECT p.name, b.name FROM pier p JOIN boat b ON b.pier_id = p.id;
----
north | ada
north | bo

SELECT p.name, b.name FROM pier p LEFT JOIN boat b ON b.pier_id = p.id AND b.tons > 10;
----
north | bo
south | NULL
lost | NULL

SELECT p.name, b.name FROM pier p FULL JOIN boat b ON b.pier_id = p.id;
----
north | ada
north | bo
south | NULL
lost | NULL
NULL | cy
NULL | di

SELECT p.name, b.name, q.name FROM pier p RIGHT JOIN boat b ON b.pier_id = p.id JOIN pier q ON q.id = b.pier_id - 1;
----
NULL | cy | south

SELECT p.name, b.name FROM pier p JOIN boat b ON b.pier_id IS NOT DISTINCT FROM p.id WHERE p.id IS NULL;
----
lost | di

SELECT name FROM pier p WHERE NOT EXISTS (SELECT 1 FROM boat b WHERE b.pier_id = p.id);
----
south
lost

SELECT name, id IN (SELECT pier_id FROM boat), id NOT IN (SELECT pier_id FROM boat WHERE tons > 0) FROM pier;
----
north | true | false
south | NULL | true
lost | NULL | NULL

SELECT name, (SELECT SUM(tons) FROM boat b WHERE b.pier_id = p.id) FROM pier p;
----
north | 30
south | NULL
lost | NULL

SELECT name FROM boat WHERE tons >= ALL (SELECT tons FROM boat WHERE pier_id = 1);
----
bo
cy

SELECT (SELECT name FROM boat);
----
error cardinality

SELECT p.name, x.n FROM pier p, LATERAL (SELECT COUNT(*) AS n FROM boat b WHERE b.pier_id = p.id) x;
----
north | 2
south | 0
lost | 0

SELECT b.name, b.mates FROM pier p
RIGHT JOIN (SELECT name, pier_id, (SELECT COUNT(*) FROM boat m WHERE m.pier_id = b.pier_id) AS mates FROM boat b) b
ON b.pier_id = p.id WHERE p.id IS NULL;
----
cy | 1
di | 0

-- Enough rows for the hash index.
CREATE TABLE tick AS
WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 40)
SELECT n, NULLIF(n % 7, 0) AS k FROM up;

SELECT COUNT(*), COUNT(b.n) FROM tick a LEFT JOIN tick b ON a.k = b.k;
----
210 | 205

SELECT COUNT(*) FROM tick a JOIN tick b ON a.k IS NOT DISTINCT FROM b.k;
----
230

SELECT COUNT(*) FROM tick a JOIN tick b ON b.n > 1 AND a.n = 0 * (1 / (b.n - 1)) + b.n;
----
39

SELECT COUNT(*), COUNT(CASE WHEN n NOT IN (SELECT k FROM tick) THEN 1 END) FROM tick WHERE n IN (SELECT 2 * n FROM tick);
----
20 | 0

SELECT COUNT(*) FROM tick a, tick b, pier p WHERE a.n = b.k AND p.id = b.k;
----
12

-- And for the sieve in front of it, where the two sides' numbers are of different kinds too.
MERGE INTO tick t USING (SELECT n, k FROM tick WHERE n < 21) s ON t.n = 2 * s.n AND t.k = s.k
WHEN MATCHED THEN DELETE;
----
unchanged

MERGE INTO tick t USING (SELECT n * 0.5 AS half FROM tick) s ON t.n = s.half WHEN MATCHED THEN UPDATE SET k = 0;
----
updated 20

MERGE INTO tick t USING (SELECT n + 25 AS n FROM tick) s ON t.n = s.n WHEN MATCHED THEN DELETE;
----
deleted 15
