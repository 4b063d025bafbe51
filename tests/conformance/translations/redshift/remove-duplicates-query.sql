CREATE TABLE tide (day DATE, port INT, height DECIMAL(4, 1) ENCODE az64) DISTSTYLE EVEN COMPOUND SORTKEY (day, port);
INSERT INTO tide VALUES ('2024-01-01', 1, 1.0), ('2024-01-01', 1, 1.0), ('2024-01-01', 2, 2.0);
MERGE INTO tide USING (SELECT DATE '2024-01-01' AS day, 1 AS port, 4.5 AS height) s
ON tide.day = s.day AND tide.port = s.port REMOVE DUPLICATES;
SELECT * FROM tide;
----
-- 2024-01-01, 1, 4.5
-- 2024-01-01, 2, 2
