-- A row that fails the filter in ON is matched on neither side.
CREATE TABLE permit (id int, live boolean, year int);
INSERT INTO permit VALUES (1, true, 2020), (2, false, 2020), (3, NULL, 2020), (4, true, 2020);
MERGE INTO permit t USING (VALUES (1), (2), (3)) s (id) ON t.id = s.id AND t.live
WHEN NOT MATCHED BY SOURCE AND t.id = 4 THEN DO NOTHING
WHEN NOT MATCHED BY SOURCE THEN DELETE
WHEN MATCHED THEN UPDATE SET year = 2024
WHEN NOT MATCHED BY TARGET THEN INSERT VALUES (s.id, true, 2025);
SELECT * FROM permit;
----
-- 1, true, 2024
-- 2, true, 2025
-- 3, true, 2025
-- 4, true, 2020
