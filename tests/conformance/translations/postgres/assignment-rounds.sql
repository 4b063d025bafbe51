-- Numbers are rounded into their columns, and a timestamp loses its time in a date.
CREATE TABLE bill (id smallint, whole int, cents numeric(6, 2), day date, note varchar(10));
MERGE INTO bill t USING (VALUES (1, 2.5, 1.005, TIMESTAMP '2024-01-01 23:00'), (2, -2.5, 2.994, NULL)) s (id, a, b, at)
ON t.id = s.id
WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.a, s.b, s.at, s.id * 7);
SELECT * FROM bill;
----
-- 1, 3, 1.01, 2024-01-01, "7"
-- 2, -3, 2.99, null, "14"
