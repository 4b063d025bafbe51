-- Words that are free here and reserved elsewhere, and a quoted name with capitals.
CREATE TABLE "Ledger" (key int, qualify int, "Value" int, level int, "select" text, rows int);
INSERT INTO "Ledger" VALUES (1, 2, 3, 4, 'x', 5);
MERGE INTO "Ledger" AS pivot USING (SELECT 1 AS KEY, 10 AS "Top Up") AS values_ ON pivot.key = values_.key
WHEN MATCHED THEN UPDATE SET "Value" = "Value" + "Top Up", QUALIFY = level + rows;
SELECT * FROM "Ledger";
----
-- 1, 9, 13, 4, "x", 5
