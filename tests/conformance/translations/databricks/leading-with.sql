-- The second CTE reads the first, and DESC puts NULL last.
CREATE TABLE buoy (id INT, colour STRING);
CREATE TABLE report (id INT, colour STRING, revision INT);
INSERT INTO report VALUES (1, 'red', 2), (1, 'unknown', NULL), (2, 'green', NULL);
WITH ranked AS (SELECT *, row_number() OVER (PARTITION BY id ORDER BY revision DESC) AS place FROM report),
  latest AS (SELECT * EXCEPT (place, revision) FROM ranked WHERE place = 1)
MERGE INTO buoy USING latest ON buoy.id = latest.id
WHEN NOT MATCHED THEN INSERT *;
SELECT * FROM buoy;
----
-- 1, "red"
-- 2, "green"
