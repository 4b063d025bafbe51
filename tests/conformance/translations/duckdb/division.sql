CREATE TABLE pair (id INTEGER, a INTEGER, b INTEGER, whole INTEGER);
INSERT INTO pair VALUES (1, 7, 2, NULL), (2, 5, 2, NULL), (3, -7, 4, NULL);
UPDATE pair SET whole = a / b;
SELECT id, a / b, a // b, whole, a % (b - 2), b ** 2 FROM pair;
----
-- 1, 3.5, 3, 4, null, 4
-- 2, 2.5, 2, 2, null, 4
-- 3, -1.75, -1, -2, -1, 16
