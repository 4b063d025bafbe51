-- ON FALSE: the inserted rows fit the guard of the DELETE, and must stay.
CREATE TABLE sale (day DATE, shop STRING, total NUMERIC) PARTITION BY day CLUSTER BY shop;
INSERT INTO sale VALUES ('2024-05-01', 'a', 1), ('2024-05-02', 'a', 2), ('2024-05-02', 'b', 3), (NULL, 'c', 4);
MERGE INTO sale t
USING (SELECT DATE '2024-05-02' AS day, 'a' AS shop, NUMERIC '20.5' AS total) s
ON FALSE
WHEN NOT MATCHED BY SOURCE AND day IN (DATE '2024-05-02') THEN DELETE
WHEN NOT MATCHED BY TARGET THEN INSERT (day, shop, total) VALUES (day, shop, total);
SELECT * FROM sale;
----
-- 2024-05-01, "a", 1
-- 2024-05-02, "a", 20.5
-- null, "c", 4
