-- A float is cast to an integer away from zero, where PostgreSQL goes to the even one.
CREATE TABLE pair (id INT64, a INT64, b INT64, raw STRING);
INSERT pair VALUES (1, 5, 2, '12'), (2, -5, 2, '1.5'), (3, NULL, 2, 'x');
SELECT id, a / b, DIV(a, b), MOD(a, b), CAST(a / b AS INT64), ROUND(a / b), SAFE_DIVIDE(a, b - 2), GREATEST(a, b),
  SAFE_CAST(raw AS INT64), IFNULL(a, 0) * 3000000000
FROM pair;
----
-- 1, 2.5, 2, 1, 3, 3, null, 5, 12, 15000000000
-- 2, -2.5, -2, -1, -3, -3, null, 2, null, -15000000000
-- 3, null, null, null, null, null, null, null, null, 0
