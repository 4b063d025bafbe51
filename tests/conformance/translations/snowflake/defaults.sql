-- A column that an INSERT leaves out takes its default, and one that is given NULL does not.
CREATE TABLE ticket (id INT, state VARCHAR DEFAULT 'new', tries INT DEFAULT 0);
INSERT INTO ticket (id) VALUES (1);
MERGE INTO ticket t USING (VALUES (1), (2), (3)) s (id) ON t.id = s.id
WHEN MATCHED THEN UPDATE SET tries = tries + 1
WHEN NOT MATCHED AND s.id = 2 THEN INSERT (id, state) VALUES (s.id, NULL)
WHEN NOT MATCHED THEN INSERT (id, tries) VALUES (s.id, 5);
SELECT * FROM ticket;
----
-- 1, "new", 1
-- 2, null, 0
-- 3, "new", 5
