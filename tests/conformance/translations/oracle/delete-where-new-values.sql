-- DELETE WHERE reads the new values, and only of rows that were updated.
CREATE TABLE stock (id NUMBER(9), qty NUMBER(9), frozen NUMBER(1));
CREATE TABLE pick (id NUMBER(9), qty NUMBER(9));
INSERT INTO stock SELECT 1, 5, 0 FROM dual UNION ALL SELECT 2, 0, 0 FROM dual UNION ALL SELECT 3, 0, 1 FROM dual
  UNION ALL SELECT 4, 0, 0 FROM dual UNION ALL SELECT 5, 1, 0 FROM dual;
INSERT INTO pick SELECT 1, 5 FROM dual UNION ALL SELECT 2, -3 FROM dual UNION ALL SELECT 3, 0 FROM dual
  UNION ALL SELECT 5, NULL FROM dual UNION ALL SELECT 6, 0 FROM dual;
MERGE INTO stock t USING pick s ON (t.id = s.id)
WHEN MATCHED THEN UPDATE SET t.qty = t.qty - s.qty WHERE t.frozen = 0 DELETE WHERE t.qty = 0
WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.qty, 0);
SELECT * FROM stock;
----
-- 2, 3, 0
-- 3, 0, 1
-- 4, 0, 0
-- 5, null, 0
-- 6, 0, 0
