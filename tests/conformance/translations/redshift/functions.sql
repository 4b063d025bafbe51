-- CONCAT keeps NULL where PostgreSQL's skips it, and AVG of integers is an integer.
CREATE TABLE "Crew" (id INT, "Name" VARCHAR(10), pay INT, hired DATE);
INSERT INTO crew VALUES (1, 'o\'k', 3, '2023-12-31'), (2, NULL, 4, '2024-01-31');
SELECT id, CONCAT(name, '!'), NVL(name, '-') + '?', LEN(name), pay / 2, AVG(pay) OVER (), GREATEST(NULLIF(pay, 3), 1),
  DATEDIFF(year, hired, '2024-01-01'), DATEADD(day, 1, hired), TO_CHAR(hired, 'YYYYMM')
FROM crew;
----
-- 1, "o'k!", "o'k?", 3, 1, 3, 1, 1, 2024-01-01, "202312"
-- 2, null, "-?", null, 2, 3, 4, 0, 2024-02-01, "202401"
