-- tsql
CREATE TABLE flag (id INT IDENTITY(10, 5), code VARCHAR(5) UNIQUE, uses INT DEFAULT 0);
INSERT INTO flag (code) VALUES ('A'), ('B');
DECLARE @step INT = 3;

-- Case and trailing blanks do not count.
MERGE flag AS t USING (VALUES ('a '), ('C')) AS s (code) ON t.code = s.code
WHEN MATCHED THEN UPDATE SET uses = uses + @step
WHEN NOT MATCHED THEN INSERT (code) VALUES (s.code)
WHEN NOT MATCHED BY SOURCE THEN DELETE
OUTPUT $action, deleted.id, inserted.id, inserted.uses;
----
UPDATE | 10 | 10 | 3
DELETE | 15 | NULL | NULL
INSERT | NULL | 20 | 0
inserted 1, updated 1, deleted 1

INSERT INTO flag (code) VALUES ('c');
----
error constraint

-- TRUNCATE starts an identity anew, and an inner COMMIT keeps nothing.
CREATE TABLE docket (n INT IDENTITY(1, 1), v INT);
INSERT INTO docket (v) VALUES (7);
TRUNCATE TABLE docket;
INSERT INTO docket (v) VALUES (8);
BEGIN TRAN;
BEGIN TRAN;
INSERT INTO docket (v) VALUES (9);
COMMIT;
ROLLBACK;
SELECT n FROM docket;
----
1
