-- `/` gives a float, a cast to an integer cuts, and GREATEST skips NULL.
CREATE TABLE pair (id INT, a INT, b INT, price DECIMAL(6, 2));
INSERT INTO pair VALUES (1, 7, 2, 2.75), (2, -7, 2, -2.75), (3, NULL, 4, 0.5);
SELECT id, a / b, a DIV b, a % b, CAST(price AS INT), CAST(a / b AS INT), greatest(a, b), try_divide(b, b - 2) FROM pair;
----
-- 1, 3.5, 3, 1, 2, 3, 7, null
-- 2, -3.5, -3, -1, -2, -3, 2, null
-- 3, null, null, null, 0, null, 4, 2
