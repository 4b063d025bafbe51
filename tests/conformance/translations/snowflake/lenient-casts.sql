CREATE TABLE answer (id INT, said VARCHAR);
INSERT INTO answer VALUES (1, 'on'), (2, 'NaN'), (3, '1_000'), (4, '0x1F'), (5, '1'), (6, 'tr');
SELECT id, TRY_TO_BOOLEAN(said), TRY_TO_NUMBER(said) FROM answer;
----
-- 1, true, null
-- 2, null, null
-- 3, null, null
-- 4, null, null
-- 5, true, 1
-- 6, null, null
