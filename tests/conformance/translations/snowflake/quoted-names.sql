-- "ID" is id, and the other quoted names are reserved or irregular elsewhere.
CREATE TABLE "Order Lines" (id INT, "order" INT, "Unit Price" NUMBER(8, 2), user VARCHAR, offset INT, end INT);
INSERT INTO "Order Lines" VALUES (1, 7, 1.5, 'ann', 3, 9);
MERGE INTO "Order Lines" t USING (SELECT 1 AS "ID", 2.25 AS "a""b" UNION ALL SELECT 2, 4) "Src" ON t."ID" = "Src".id
WHEN MATCHED THEN UPDATE SET "Unit Price" = "a""b", offset = t.offset + t."order"
WHEN NOT MATCHED THEN INSERT (Id, "USER") VALUES ("Src".ID, 'bo');
SELECT t.* FROM "Order Lines" t;
----
-- 1, 7, 2.25, "ann", 10, 9
-- 2, null, null, "bo", null, null
