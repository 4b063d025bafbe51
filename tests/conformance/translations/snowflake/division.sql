-- Integers divide to six rounded places, and the quotient is rounded again into an integer column.
CREATE TABLE share (id INT, exact NUMBER(18, 8), whole INT, safe NUMBER(10, 2));
INSERT INTO share (id) VALUES (1), (2), (3);
MERGE INTO share t USING (VALUES (1, 7, 2, 0), (2, 2, 3, 4), (3, -5, 2, NULL)) s (id, a, b, c) ON t.id = s.id
WHEN MATCHED THEN UPDATE SET exact = s.a / s.b, whole = s.a / s.b, safe = DIV0(s.a, s.c);
SELECT * FROM share;
----
-- 1, 3.5, 4, 0
-- 2, 0.666667, 1, 0.5
-- 3, -2.5, -3, null
