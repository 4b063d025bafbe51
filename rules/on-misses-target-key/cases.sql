-- case: ON leaves out a part of the key
CREATE TABLE frame (hive_id INT, slot INT, side VARCHAR, cells INT, PRIMARY KEY (hive_id, slot, side));
MERGE INTO frame t USING inspection s
ON t.hive_id = s.hive_id AND t.slot = s.slot -- expect: warning witness "a new side" "never gets into frame"
WHEN MATCHED THEN UPDATE SET cells = s.cells
WHEN NOT MATCHED THEN INSERT (hive_id, slot, side, cells) VALUES (s.hive_id, s.slot, s.side, s.cells);

-- case: the rest of the key is an identity
CREATE TABLE frame (yard_id INT, frame_no INT IDENTITY, tag VARCHAR, cells INT, PRIMARY KEY (yard_id, frame_no));
MERGE INTO frame t USING inspection s ON t.yard_id = s.yard_id AND t.tag = s.tag
WHEN MATCHED THEN UPDATE SET cells = s.cells
WHEN NOT MATCHED THEN INSERT (yard_id, tag, cells) VALUES (s.yard_id, s.tag, s.cells);

-- case: the UPDATE stores that part
CREATE TABLE frame (hive_id INT, side VARCHAR, cells INT, PRIMARY KEY (hive_id, side));
MERGE INTO frame t USING inspection s ON t.hive_id = s.hive_id
WHEN MATCHED THEN UPDATE SET side = s.side, cells = s.cells
WHEN NOT MATCHED THEN INSERT (hive_id, side, cells) VALUES (s.hive_id, s.side, s.cells);

-- case: ON compares another key whole
CREATE TABLE frame (hive_id INT, side VARCHAR, tag VARCHAR, cells INT, PRIMARY KEY (hive_id, side), UNIQUE (hive_id, tag));
MERGE INTO frame t USING inspection s ON t.hive_id = s.hive_id AND t.tag = s.tag
WHEN MATCHED THEN UPDATE SET cells = s.cells
WHEN NOT MATCHED THEN INSERT (hive_id, side, tag, cells) VALUES (s.hive_id, s.side, s.tag, s.cells);

-- case: ON compares more than the key
-- mergelint: dialect postgres
CREATE TABLE hive (tag VARCHAR PRIMARY KEY, breed VARCHAR, frames INT);
MERGE INTO hive t USING inspection s
ON t.tag = s.tag AND t.breed = s.breed -- expect: info witness "whose breed has changed"
WHEN MATCHED THEN UPDATE SET frames = s.frames
WHEN NOT MATCHED THEN INSERT (tag, breed, frames) VALUES (s.tag, s.breed, s.frames);

-- case: the other column is there for pruning
CREATE TABLE hive (tag VARCHAR PRIMARY KEY, yard VARCHAR, frames INT) CLUSTER BY (yard);
MERGE INTO hive t USING inspection s ON t.tag = s.tag AND t.yard = s.yard
WHEN MATCHED THEN UPDATE SET frames = s.frames
WHEN NOT MATCHED THEN INSERT (tag, yard, frames) VALUES (s.tag, s.yard, s.frames);

-- case: the part that is left out follows from what is compared, or is hashed into it
CREATE TABLE frame (hive_id INT, bucket INT, digest VARCHAR, cells INT, PRIMARY KEY (hive_id, bucket));
MERGE INTO frame t USING (SELECT hive_id, MOD(hive_id, 8) AS bucket, cells FROM inspection) s ON t.hive_id = s.hive_id
WHEN MATCHED THEN UPDATE SET cells = s.cells
WHEN NOT MATCHED THEN INSERT (hive_id, bucket, cells) VALUES (s.hive_id, s.bucket, s.cells);
MERGE INTO frame t USING (SELECT hive_id, bucket, MD5(hive_id || '|' || bucket) AS digest, cells FROM inspection) s
ON t.hive_id = s.hive_id AND t.digest = s.digest
WHEN MATCHED THEN UPDATE SET cells = s.cells
WHEN NOT MATCHED THEN INSERT (hive_id, bucket, digest, cells) VALUES (s.hive_id, s.bucket, s.digest, s.cells);
