-- postgres
SELECT COUNT(side) AS tossed, COUNT(DISTINCT side) AS sides
FROM (SELECT CASE FLOOR(random() * 2) WHEN 0 THEN 'heads' WHEN 1 THEN 'tails' END AS side FROM generate_series(1, 200)) toss;
----
200 | 2
