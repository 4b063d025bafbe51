CREATE TABLE berth (id INT);
CREATE TABLE survey (id INT, depth INT);
MERGE WITH SCHEMA EVOLUTION INTO berth t USING survey s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT *;
---- refused: :3:
