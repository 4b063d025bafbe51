-- postgres tsql
CREATE TABLE berth (id INT PRIMARY KEY);
CREATE TABLE mooring (berth_id INT REFERENCES berth, night INT);
INSERT INTO berth VALUES (1), (2);
INSERT INTO mooring VALUES (1, 1);

BEGIN TRANSACTION;
CREATE TABLE fender (berth_id INT REFERENCES berth);
DROP TABLE mooring;
ROLLBACK;
DELETE FROM berth WHERE id = 1;
----
error constraint

DELETE FROM mooring;
DELETE FROM berth WHERE id = 1;
----
deleted 1
