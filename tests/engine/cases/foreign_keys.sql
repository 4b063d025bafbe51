-- postgres tsql
CREATE TABLE berth (id INT PRIMARY KEY);
CREATE TABLE mooring (berth_id INT REFERENCES berth, night INT);
CREATE TABLE bollard (berth_id INT, FOREIGN KEY (berth_id) REFERENCES berth (id) ON DELETE CASCADE);
INSERT INTO berth VALUES (1), (2), (3);
INSERT INTO mooring VALUES (1, 1), (NULL, 2);
INSERT INTO bollard VALUES (3);

MERGE INTO mooring t USING (SELECT 4 AS id) s ON t.berth_id = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.id, 3);
----
error constraint

INSERT INTO mooring VALUES (9, 1);
----
error constraint

DELETE FROM berth WHERE id = 1;
----
error constraint

DELETE FROM berth WHERE id = 3;
----
error unsupported

DELETE FROM berth WHERE id = 2;
----
deleted 1

SELECT id + 1 AS next_id INTO spare FROM berth;
SELECT next_id FROM spare;
----
2
4
