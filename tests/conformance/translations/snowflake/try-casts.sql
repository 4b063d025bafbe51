CREATE TABLE intake (id INT, n VARCHAR, d VARCHAR);
INSERT INTO intake VALUES (1, '12', '2024-02-29'), (2, 'twelve', '2023-02-29'), (3, '2.5', NULL);
SELECT id, TRY_CAST(n AS INT), TRY_TO_NUMBER(n, 10, 1), TRY_TO_DATE(d), TO_CHAR(TRY_TO_DATE(d), 'YYYYMMDD') FROM intake;
----
-- 1, 12, 12, 2024-02-29, "20240229"
-- 2, null, null, null, null
-- 3, 3, 2.5, null, null
