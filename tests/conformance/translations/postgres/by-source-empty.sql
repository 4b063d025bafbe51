CREATE TABLE lamp (id int, lit boolean);
CREATE TABLE signal (id int);
INSERT INTO lamp VALUES (1, true), (NULL, true);
MERGE INTO lamp USING signal ON lamp.id = signal.id
WHEN NOT MATCHED BY SOURCE THEN UPDATE SET lit = NOT lit;
SELECT * FROM lamp;
----
-- 1, false
-- null, false
