-- oracle
CREATE TABLE gauge (id NUMBER(5), mark NUMBER(5));
CREATE TABLE reading (id NUMBER(5), mark NUMBER(5));
INSERT INTO gauge VALUES (1, 10);
INSERT INTO gauge VALUES (2, 20);
INSERT INTO reading VALUES (1, 10);
INSERT INTO reading VALUES (1, 11);

-- It passes only if the update that changes nothing happens to come first.
MERGE INTO gauge t USING reading s ON (t.id = s.id) WHEN MATCHED THEN UPDATE SET t.mark = s.mark;
----
nondeterministic

MERGE INTO gauge t USING reading s ON (t.id = s.id) WHEN MATCHED THEN UPDATE SET t.mark = s.mark;
----
error multi-match

COMMIT;
-- DELETE WHERE sees the new values, of updated rows only.
MERGE INTO gauge t USING (SELECT 1 AS id FROM dual) s ON (t.id = s.id)
WHEN MATCHED THEN UPDATE SET t.mark = 20 DELETE WHERE t.mark = 20;
SELECT * FROM gauge;
----
2 | 20

ROLLBACK;
SELECT * FROM gauge;
----
1 | 11
2 | 20
