-- postgres
CREATE TABLE slip (id INT PRIMARY KEY, tag TEXT UNIQUE, fee NUMERIC(5, 2) DEFAULT 1.5,
                   twice NUMERIC(6, 2) GENERATED ALWAYS AS (fee * 2) STORED);
INSERT INTO slip (id, tag) VALUES (1, NULL), (2, NULL), (3, 'c');

MERGE INTO slip t USING (VALUES (1, 2.005), (2, NULL), (4, 4)) AS s (id, fee) ON t.id = s.id
WHEN MATCHED AND s.fee IS NULL THEN DO NOTHING
WHEN MATCHED THEN UPDATE SET fee = s.fee
WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)
WHEN NOT MATCHED BY SOURCE THEN DELETE
RETURNING merge_action(), s.id, t.id, old.fee, t.twice;
----
UPDATE | 1 | 1 | 1.50 | 4.02
INSERT | 4 | 4 | NULL | 3.00
DELETE | NULL | 3 | 1.50 | 3.00
inserted 1, updated 1, deleted 1

-- An enforced key turns a duplicate insert into an error, which undoes the update too.
MERGE INTO slip t USING (VALUES (1), (5), (5)) AS s (id) ON t.id = s.id
WHEN MATCHED THEN UPDATE SET fee = 9
WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id);
----
error constraint

UPDATE slip SET id = 2 WHERE id = 1;
----
error constraint

UPDATE slip SET fee = 1 / (id - 4);
----
error division-by-zero

BEGIN;
DELETE FROM slip WHERE id = 1;
DROP TABLE slip;
SELECT 1 / 0;
----
error division-by-zero

SELECT 1;
----
error invalid

COMMIT;
SELECT id, fee FROM slip;
----
1 | 2.01
2 | 1.50
4 | 1.50

-- What a trigger would do is not known.
CREATE TRIGGER audit AFTER UPDATE ON slip FOR EACH ROW EXECUTE FUNCTION note_change();
UPDATE slip SET fee = 3;
----
error unsupported

DROP TRIGGER audit ON slip;
UPDATE slip SET fee = 3;
----
updated 3

-- The engine has these, so they are not mistakes.
DELETE FROM slip t WHERE t.ctid IS NULL;
----
error unsupported

SELECT * FROM pg_class;
----
error unsupported

COPY (DELETE FROM slip) TO STDOUT;
----
error unsupported

SELECT COUNT(*) FROM slip;
----
3

SELECT (1, 2) = ALL (SELECT 1, 3), (1, 2) <> ANY (SELECT 1, 3), (1, 9) < ANY (SELECT 2, 0), (1, 2) >= ALL (SELECT 1, 3),
  (1, 2) < ANY (SELECT NULL::INT, 3);
----
false | true | true | false | NULL
