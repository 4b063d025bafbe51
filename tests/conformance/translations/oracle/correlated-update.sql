-- A row without a partner gets NULL.
CREATE TABLE crate (id NUMBER(9), kg NUMBER(9));
CREATE TABLE weighing (id NUMBER(9), kg NUMBER(9));
INSERT INTO crate SELECT 1, 1 FROM dual UNION ALL SELECT 2, 2 FROM dual UNION ALL SELECT 3, 3 FROM dual;
INSERT INTO weighing SELECT 1, 10 FROM dual UNION ALL SELECT 1, 12 FROM dual UNION ALL SELECT 3, 0 FROM dual;
UPDATE crate c SET c.kg = (SELECT MAX(w.kg) FROM weighing w WHERE w.id = c.id);
DELETE crate c WHERE EXISTS (SELECT 1 FROM weighing w WHERE w.id = c.id AND w.kg = 0);
SELECT * FROM crate;
----
-- 1, 12
-- 2, null
