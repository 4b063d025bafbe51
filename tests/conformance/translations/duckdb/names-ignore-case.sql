-- Case counts for nothing, even in quotes.
CREATE TABLE "Harbour" ("Id" INTEGER, "Full Name" VARCHAR);
INSERT INTO harbour VALUES (1, 'a');
MERGE INTO HARBOUR AS "T" USING (SELECT 1 AS "ID", 'b' AS Suffix) s ON t.id = "S"."iD"
WHEN MATCHED THEN UPDATE SET "full name" = t."FULL NAME" || s."suffix";
SELECT id, "full NAME" FROM "harbour";
----
-- 1, "ab"
