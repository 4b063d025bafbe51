-- lance
CREATE TABLE clip (id INTEGER, label VARCHAR);
INSERT INTO clip VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd'), (5, 'e'), (6, 'f');

-- Every fragment is read, and none is written again.
MERGE INTO clip t USING (VALUES (1, 'x'), (3, NULL), (7, 'y')) AS s (id, label) ON t.id = s.id
WHEN MATCHED AND s.label IS NULL THEN DELETE
WHEN MATCHED THEN UPDATE SET label = s.label
WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.label);
----
inserted 1, updated 1, deleted 1
scanned 3 of 3, rewrote 0, marked 2, wrote 2

-- A fragment with no row left is dropped. A constant prunes, as with a zone map on the column.
DELETE FROM clip WHERE id IN (2, 3);
----
deleted 1
scanned 3 of 4, rewrote 0, marked 1, wrote 0

UPDATE clip SET label = 'z' WHERE id = 1;
----
updated 1
scanned 1 of 3, rewrote 0, marked 1, wrote 1

SELECT * FROM clip;
----
1 | z
4 | d
5 | e
6 | f
7 | y
