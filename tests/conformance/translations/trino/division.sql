-- A quotient of decimals has the larger scale of the two, and AVG of integers is a float.
CREATE TABLE pair (id integer, a integer, price decimal(6, 2));
INSERT INTO pair VALUES (1, 7, 10.00), (2, -8, 0.05);
SELECT id, a / 2, price / 3, a / 3.0, a / 2e0, avg(a) OVER (), CAST(price * 10 AS integer) FROM pair;
----
-- 1, 3, 3.33, 2.3, 3.5, -0.5, 100
-- 2, -4, 0.02, -2.7, -4, -0.5, 1
