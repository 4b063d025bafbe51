-- postgres duckdb snowflake
CREATE TABLE haul (boat VARCHAR(5), trip INT, kilos INT);
INSERT INTO haul VALUES ('ada', 1, 10), ('ada', 2, 10), ('ada', 3, 40), ('bo', 1, NULL), ('bo', 2, 5), (NULL, 1, 7);

SELECT boat, COUNT(*), COUNT(kilos), COUNT(DISTINCT kilos), SUM(kilos) FROM haul GROUP BY boat;
----
ada | 3 | 3 | 2 | 60
bo | 2 | 1 | 1 | 5
NULL | 1 | 1 | 1 | 7

SELECT COUNT(*), MAX(kilos) FROM haul WHERE trip > 9;
----
0 | NULL

SELECT boat, COUNT(*) FROM haul WHERE trip > 9 GROUP BY boat;
----

SELECT boat, trip, COUNT(*) FROM haul WHERE boat = 'bo' GROUP BY ROLLUP (boat, trip);
----
bo | 1 | 1
bo | 2 | 1
bo | NULL | 2
NULL | NULL | 2

SELECT trip, RANK() OVER (ORDER BY kilos), DENSE_RANK() OVER (ORDER BY kilos), SUM(kilos) OVER (ORDER BY kilos)
FROM haul WHERE boat = 'ada';
----
1 | 1 | 1 | 20
2 | 1 | 1 | 20
3 | 3 | 2 | 60

SELECT trip, LAG(kilos) OVER (ORDER BY trip), LEAD(kilos, 2, 0) OVER (ORDER BY trip), NTILE(2) OVER (ORDER BY trip),
       SUM(kilos) OVER (ORDER BY trip ROWS BETWEEN 1 PRECEDING AND CURRENT ROW),
       FIRST_VALUE(kilos) OVER (ORDER BY trip DESC)
FROM haul WHERE boat = 'ada';
----
1 | NULL | 40 | 1 | 10 | 40
2 | 10 | 0 | 1 | 20 | 40
3 | 10 | 0 | 2 | 50 | 40

SELECT kilos FROM haul ORDER BY kilos DESC NULLS LAST LIMIT 3 OFFSET 1;
---- in order
10
10
7

SELECT kilos FROM haul UNION SELECT trip FROM haul WHERE trip = 1;
----
1
5
7
10
40
NULL

SELECT trip FROM haul EXCEPT SELECT 3;
----
1
2

SELECT boat FROM haul WHERE trip = 1 INTERSECT SELECT boat FROM haul WHERE kilos < 8;
----
bo
NULL

CREATE VIEW heavy AS SELECT boat, kilos FROM haul WHERE kilos >= 10;
INSERT INTO haul VALUES ('cy', 1, 99);
WITH top_haul AS (SELECT MAX(kilos) AS most FROM heavy)
SELECT boat FROM heavy WHERE kilos = (SELECT most FROM top_haul) AND EXISTS (SELECT 1 FROM top_haul);
----
cy
