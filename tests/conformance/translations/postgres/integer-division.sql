CREATE TABLE pair (id int, a int, b int, half numeric(6, 2));
INSERT INTO pair VALUES (1, 7, 2, NULL), (2, -7, 2, NULL), (3, 1, 3, NULL);
UPDATE pair SET half = a / b;
SELECT id, half, a / b * b, a % b, round(a::numeric / b, 3), (a / 2.0)::int, (a::float8 / 2)::int, 2 ^ b FROM pair;
----
-- 1, 3, 6, 1, 3.5, 4, 4, 4
-- 2, -3, -6, -1, -3.5, -4, -4, 4
-- 3, 0, 0, 1, 0.333, 1, 0, 8
