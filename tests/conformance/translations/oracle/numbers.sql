-- A bare NUMBER keeps any fraction, and MOD by zero is the dividend.
CREATE TABLE pair (id INTEGER, a NUMBER, b NUMBER(5));
INSERT INTO pair SELECT 1, 7, 2 FROM dual UNION ALL SELECT 2, 0.125, 4 FROM dual UNION ALL SELECT 3, NULL, 5 FROM dual;
SELECT id, a / b, id / 2, TRUNC(b / 3), ROUND(a, 2), MOD(b, id - 1), GREATEST(a, b), NVL2(a, 'y', 'n'), 'n' || b FROM pair;
----
-- 1, 3.5, 0.5, 0, 7, 2, 7, "y", "n2"
-- 2, 0.03125, 1, 1, 0.13, 0, 4, "y", "n4"
-- 3, null, 1.5, 1, null, 1, null, "n", "n5"
