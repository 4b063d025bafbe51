CREATE TABLE stock (id NUMBER(9), qty NUMBER(9));
INSERT INTO stock SELECT 1, 10 FROM dual UNION ALL SELECT 2, 20 FROM dual UNION ALL SELECT 3, 30 FROM dual;
MERGE INTO stock t
USING (SELECT 1 id, 5 qty FROM dual UNION ALL SELECT 2, -5 FROM dual UNION ALL SELECT 3, NULL FROM dual
       UNION ALL SELECT 4, 4 FROM dual UNION ALL SELECT 5, -4 FROM dual) s
ON (t.id = s.id)
WHEN MATCHED THEN UPDATE SET t.qty = t.qty + s.qty WHERE s.qty > 0
WHEN NOT MATCHED THEN INSERT (t.id, t.qty) VALUES (s.id, s.qty) WHERE s.qty > 0;
COMMIT;
SELECT * FROM stock;
----
-- 1, 15
-- 2, 20
-- 3, 30
-- 4, 4
