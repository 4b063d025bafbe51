-- snowflake
CREATE TABLE ping (id INT, seen TIMESTAMP, day DATE, hits INT) CLUSTER BY (day);
INSERT INTO ping
SELECT (n * 7) % 10, DATEADD(hour, 12 * n, '2025-03-01'::TIMESTAMP), DATEADD(day, FLOOR(n / 2), '2025-03-01'::DATE), 0
FROM (SELECT 9 - SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => 10)));
CREATE TABLE batch AS SELECT id, day FROM ping WHERE id IN (0, 6);

-- The ids are spread, so they rule out less than the days do.
CREATE TABLE copy CLONE ping;
MERGE INTO copy t USING batch s ON t.id + 0 * t.hits = s.id WHEN MATCHED THEN UPDATE SET hits = 1;
----
updated 2
scanned 5 of 5, rewrote 2, marked 0, wrote 4

-- The first and the last day: one range from the least to the greatest would skip nothing.
MERGE INTO copy t USING batch s ON t.id = s.id AND t.day = s.day WHEN MATCHED THEN UPDATE SET hits = 2;
----
updated 2
scanned 2 of 5, rewrote 2, marked 0, wrote 4

MERGE INTO copy t USING batch s ON TO_DATE(t.seen) = s.day WHEN MATCHED THEN UPDATE SET hits = 3;
----
updated 4
scanned 2 of 5, rewrote 2, marked 0, wrote 4

MERGE INTO copy t USING batch s ON t.day IS NOT DISTINCT FROM s.day WHEN MATCHED THEN UPDATE SET hits = 4;
----
updated 4
scanned 5 of 5, rewrote 2, marked 0, wrote 4

SET since = '2025-03-04'::DATE;
UPDATE copy SET hits = 5 WHERE day > $since OR day IN ('2025-03-02', NULL);
----
updated 4
scanned 2 of 5, rewrote 2, marked 0, wrote 4

UPDATE copy SET hits = 6 WHERE day >= (SELECT MAX(day) FROM batch);
----
updated 2
scanned 5 of 5, rewrote 1, marked 0, wrote 2

DELETE FROM copy WHERE day IS NULL;
----
unchanged
scanned 0 of 5, rewrote 0, marked 0, wrote 0

SELECT SUM(hits) FROM copy WHERE seen::DATE BETWEEN '2025-03-02' AND '2025-03-05';
----
22

SELECT SUM(hits) FROM ping;
----
0
