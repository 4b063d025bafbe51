-- DESC puts NULL last.
CREATE TABLE draft (id bigint, title varchar, revision integer);
INSERT INTO draft VALUES (1, 'first', 1), (1, 'lost', NULL), (1, 'second', 2), (2, 'only', NULL);
CREATE TABLE page AS SELECT id, title FROM draft WHERE revision = 1;
MERGE INTO page t
USING (SELECT * FROM (SELECT d.*, row_number() OVER (PARTITION BY id ORDER BY revision DESC) AS n FROM draft d) WHERE n = 1) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET title = s.title
WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.title);
SELECT * FROM page;
----
-- 1, "second"
-- 2, "only"
