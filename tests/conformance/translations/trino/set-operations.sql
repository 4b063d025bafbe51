-- INTERSECT binds more tightly than UNION and EXCEPT.
CREATE TABLE mark (n integer);
INSERT INTO mark VALUES 1, 1, 2, 3, NULL;
CREATE VIEW "Odd Marks" AS SELECT n FROM mark WHERE n % 2 = 1;
SELECT n FROM mark EXCEPT SELECT n FROM "odd marks" INTERSECT SELECT 3 UNION ALL SELECT 2;
----
-- 1
-- 2
-- 2
-- null
