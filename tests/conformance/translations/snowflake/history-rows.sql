-- A slowly changing dimension, with a hash as the change test and a NULL key that forces the insert.
CREATE TABLE owner_history (id INT, city VARCHAR, digest VARCHAR, valid_from DATE, valid_to DATE, is_current BOOLEAN);
CREATE TABLE owner (id INT, city VARCHAR);
INSERT INTO owner_history SELECT column1, column2, MD5(column2), '2024-01-01', NULL, TRUE FROM VALUES (1, 'Cork'), (2, 'Vigo');
INSERT INTO owner VALUES (1, 'Cork'), (2, 'Bergen'), (3, NULL);
BEGIN;
MERGE INTO owner_history t
USING (
  WITH hashed AS (SELECT id, city, MD5(NVL(city, '~')) AS digest FROM owner)
  SELECT id AS merge_key, * FROM hashed
  UNION ALL
  SELECT NULL, h.* FROM hashed h JOIN owner_history o ON o.id = h.id AND o.is_current AND o.digest <> h.digest
) s ON t.id = s.merge_key AND t.is_current
WHEN MATCHED AND t.digest != s.digest THEN UPDATE SET valid_to = DATEADD(day, -1, '2024-03-01'::DATE), is_current = FALSE
WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.city, s.digest, TO_DATE('01/03/2024', 'DD/MM/YYYY'), NULL, TRUE);
COMMIT;
SELECT id, city, valid_from, valid_to, is_current FROM owner_history;
----
-- 1, "Cork", 2024-01-01, null, true
-- 2, "Vigo", 2024-01-01, 2024-02-29, false
-- 2, "Bergen", 2024-03-01, null, true
-- 3, null, 2024-03-01, null, true
