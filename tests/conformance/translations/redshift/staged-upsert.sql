-- The older idiom: delete what the stage holds, then insert its latest rows.
CREATE TABLE buoy (id INT, revision INT);
CREATE TABLE stage (LIKE buoy);
INSERT INTO buoy VALUES (1, 0), (2, 0);
INSERT INTO stage VALUES (1, 1), (1, NULL), (3, 1), (3, 2);
DELETE FROM buoy USING stage WHERE buoy.id = stage.id;
INSERT INTO buoy SELECT * FROM stage s QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY revision DESC) = 1;
DROP TABLE stage;
SELECT * FROM buoy;
----
-- 1, null
-- 2, 0
-- 3, 2
