CREATE TABLE stock (id bigint, qty integer, day date) WITH (partitioning = ARRAY['month(day)']);
INSERT INTO stock VALUES (1, 5, DATE '2024-01-05'), (2, 5, DATE '2024-02-05');
MERGE INTO stock t USING (VALUES (1, -5), (2, 3), (3, 4), (4, -1)) AS s (id, change) ON t.id = s.id
WHEN MATCHED AND t.qty + s.change = 0 THEN DELETE
WHEN MATCHED THEN UPDATE SET qty = t.qty + s.change, day = t.day + INTERVAL '1' MONTH
WHEN NOT MATCHED AND s.change > 0 THEN INSERT (id, qty) VALUES (s.id, s.change);
SELECT * FROM stock;
----
-- 2, 8, 2024-03-05
-- 3, 4, null
