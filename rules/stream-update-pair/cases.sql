-- case: the metadata is not looked at
-- quiet: multi-match
-- fixed: (SELECT * FROM moves QUALIFY ROW_NUMBER() OVER (PARTITION BY hive_id ORDER BY METADATA$ACTION DESC) = 1) s
CREATE TABLE hive_raw (hive_id INT PRIMARY KEY, yard VARCHAR);
CREATE STREAM moves ON TABLE hive_raw;
MERGE INTO hive t USING moves s ON t.hive_id = s.hive_id -- expect: witness unsafe "Duplicate row"
WHEN MATCHED THEN UPDATE SET yard = s.yard;

-- case: a stream without DDL, and a marker made from its metadata
MERGE INTO hive t
USING (SELECT hive_id, yard, IFF(METADATA$ACTION = 'DELETE', 'D', 'U') AS op FROM moves) s -- expect: witness unsafe
ON t.hive_id = s.hive_id
WHEN MATCHED AND s.op = 'D' THEN DELETE WHEN MATCHED THEN UPDATE SET yard = s.yard;

-- case: an update only deletes
MERGE INTO hive t USING moves s ON t.hive_id = s.hive_id -- expect: witness "does not restore"
WHEN MATCHED AND s.METADATA$ACTION = 'DELETE' THEN DELETE
WHEN NOT MATCHED AND s.METADATA$ACTION = 'INSERT' THEN INSERT (hive_id, yard) VALUES (s.hive_id, s.yard);

-- case: the old rows are dropped, but a key can be deleted and inserted again
MERGE INTO hive t
USING (SELECT * FROM moves WHERE NOT (METADATA$ACTION = 'DELETE' AND METADATA$ISUPDATE)) s -- expect: witness "inserted again"
ON t.hive_id = s.hive_id
WHEN MATCHED AND s.METADATA$ACTION = 'DELETE' THEN DELETE WHEN MATCHED THEN UPDATE SET yard = s.yard;

-- case: the order prefers the DELETE
MERGE INTO hive t
USING (SELECT * FROM moves QUALIFY ROW_NUMBER() OVER (PARTITION BY hive_id ORDER BY METADATA$ACTION) = 1) s -- expect: witness
ON t.hive_id = s.hive_id
WHEN MATCHED AND s.METADATA$ACTION = 'DELETE' THEN DELETE WHEN MATCHED THEN UPDATE SET yard = s.yard;

-- case: a change feed
-- mergelint: dialect databricks
MERGE INTO hive t USING (SELECT * FROM table_changes('hive_raw', 7)) s ON t.hive_id = s.hive_id -- expect: unsafe
WHEN MATCHED AND s._change_type = 'delete' THEN DELETE WHEN MATCHED THEN UPDATE SET yard = s.yard;

-- case: both images have one version
-- mergelint: dialect databricks
MERGE INTO hive t USING (SELECT * FROM table_changes('hive_raw', 7)
  QUALIFY ROW_NUMBER() OVER (PARTITION BY hive_id ORDER BY _commit_version DESC) = 1) s -- expect: "can be chosen"
ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET yard = s.yard;

-- case: the latest version, without the old image
-- mergelint: dialect databricks
MERGE INTO hive t USING (SELECT * FROM (
  SELECT *, RANK() OVER (PARTITION BY hive_id ORDER BY _commit_version DESC) AS n
  FROM table_changes('hive_raw', 7) WHERE _change_type != 'update_preimage') WHERE n = 1) s
ON t.hive_id = s.hive_id
WHEN MATCHED AND s._change_type = 'delete' THEN DELETE WHEN MATCHED THEN UPDATE SET yard = s.yard;

-- case: append-only
CREATE STREAM moves ON TABLE hive_raw APPEND_ONLY = TRUE;
MERGE INTO hive t USING moves s ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET yard = s.yard;

-- case: only the new rows
CREATE STREAM moves ON TABLE hive_raw;
MERGE INTO hive t USING (SELECT * FROM moves WHERE METADATA$ACTION = 'INSERT') s ON t.hive_id = s.hive_id
WHEN MATCHED THEN UPDATE SET yard = s.yard;

-- case: each guard tests both columns
MERGE INTO hive t USING moves s ON t.hive_id = s.hive_id
WHEN MATCHED AND s.METADATA$ACTION = 'DELETE' AND s.METADATA$ISUPDATE = 'FALSE' THEN DELETE
WHEN MATCHED AND s.METADATA$ACTION = 'INSERT' AND s.METADATA$ISUPDATE = 'TRUE' THEN UPDATE SET yard = s.yard
WHEN NOT MATCHED AND s.METADATA$ACTION = 'INSERT' THEN INSERT (hive_id, yard) VALUES (s.hive_id, s.yard);

-- case: the order prefers the INSERT
MERGE INTO hive t
USING (SELECT * FROM moves QUALIFY ROW_NUMBER() OVER (
  PARTITION BY hive_id ORDER BY seen_at DESC, CASE WHEN METADATA$ACTION = 'INSERT' THEN 0 ELSE 1 END) = 1) s
ON t.hive_id = s.hive_id
WHEN MATCHED AND s.METADATA$ACTION = 'DELETE' THEN DELETE WHEN MATCHED THEN UPDATE SET yard = s.yard;

-- case: joined on the row's id
MERGE INTO hive t USING (SELECT * FROM moves WHERE METADATA$ACTION = 'INSERT' OR NOT METADATA$ISUPDATE) s
ON t.row_id = s.METADATA$ROW_ID
WHEN MATCHED AND s.METADATA$ACTION = 'DELETE' THEN DELETE WHEN MATCHED THEN UPDATE SET yard = s.yard;

-- case: summed
CREATE STREAM moves ON TABLE hive_raw;
MERGE INTO yard t USING (SELECT yard, SUM(IFF(METADATA$ACTION = 'INSERT', 1, -1)) AS n FROM moves GROUP BY yard) s
ON t.yard = s.yard WHEN MATCHED THEN UPDATE SET hives = t.hives + s.n;

-- case: it only inserts
CREATE STREAM moves ON TABLE hive_raw;
MERGE INTO hive t USING moves s ON t.hive_id = s.hive_id WHEN NOT MATCHED THEN INSERT (hive_id) VALUES (s.hive_id);

-- case: the first half of a delete and insert
MERGE INTO hive t USING moves s ON t.hive_id = s.hive_id WHEN MATCHED AND s.METADATA$ACTION = 'DELETE' THEN DELETE;

-- case: a pipe fills the table
CREATE TABLE hive_raw (hive_id INT, yard VARCHAR);
CREATE PIPE hive_files AUTO_INGEST = TRUE AS COPY INTO hive_raw FROM @inbox;
CREATE STREAM moves ON TABLE hive_raw;
MERGE INTO hive t USING moves s ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET yard = s.yard;

-- case: the guards read metadata that the source does not select
CREATE STREAM moves ON TABLE hive_raw;
MERGE INTO hive t USING (SELECT hive_id, yard FROM moves) s ON t.hive_id = s.hive_id
WHEN MATCHED AND s.METADATA$ACTION = 'INSERT' THEN UPDATE SET yard = s.yard;

-- case: guards read the metadata through a subquery that does not select it
-- quiet: invalid-merge
CREATE TABLE hive_raw (hive_id INT, frames INT);
CREATE TABLE hive (hive_id INT, frames INT);
CREATE STREAM hive_changes ON TABLE hive_raw;
MERGE INTO hive t USING (SELECT hive_id, frames FROM hive_changes) s ON t.hive_id = s.hive_id  -- expect: warning witness "Duplicate row"
WHEN MATCHED AND METADATA$ACTION = 'DELETE' THEN DELETE
WHEN MATCHED AND METADATA$ACTION = 'INSERT' THEN UPDATE SET frames = s.frames;

-- case: such guards let only the new row act
-- quiet: invalid-merge
CREATE TABLE hive_raw (hive_id INT, frames INT);
CREATE TABLE hive (hive_id INT, frames INT);
CREATE STREAM hive_changes ON TABLE hive_raw;
MERGE INTO hive t USING (SELECT hive_id, frames FROM hive_changes) s ON t.hive_id = s.hive_id
WHEN MATCHED AND METADATA$ACTION = 'INSERT' THEN UPDATE SET frames = s.frames;

-- case: the change feed of a landing table
-- mergelint: dialect databricks
MERGE INTO hive t USING (SELECT * FROM table_changes('bronze_hive', 1)) s ON t.hive_id = s.hive_id  -- expect: info "only inserts"
WHEN MATCHED THEN UPDATE SET frames = s.frames;

-- case: the change feed of a landing table that the script updates
-- mergelint: dialect databricks
UPDATE bronze_hive SET frames = 0 WHERE frames < 0;
MERGE INTO hive t USING (SELECT * FROM table_changes('bronze_hive', 1)) s ON t.hive_id = s.hive_id  -- expect: warning
WHEN MATCHED THEN UPDATE SET frames = s.frames;

-- case: a change feed that only picks the keys, under DISTINCT
-- mergelint: dialect databricks
MERGE INTO hive t
USING (SELECT DISTINCT h.hive_id, h.frames FROM census h JOIN table_changes('census', 1) c ON c.hive_id = h.hive_id) s
ON t.hive_id = s.hive_id
WHEN MATCHED THEN UPDATE SET frames = s.frames;

-- case: a change feed under DISTINCT
-- mergelint: dialect databricks
MERGE INTO hive t USING (SELECT DISTINCT hive_id, frames FROM table_changes('census', 1)) s ON t.hive_id = s.hive_id  -- expect: warning
WHEN MATCHED THEN UPDATE SET frames = s.frames;

-- case: a stream on a staging table
CREATE TABLE hive_stg (hive_id INT, frames INT);
CREATE STREAM hive_changes ON TABLE hive_stg;
MERGE INTO hive t USING hive_changes s ON t.hive_id = s.hive_id  -- expect: info "only inserts"
WHEN MATCHED THEN UPDATE SET frames = s.frames;

-- case: a routine creates the stream again, and later reads its changes
CREATE TABLE census (hive_id INT, frames INT);
CREATE PROCEDURE reload() RETURNS INT LANGUAGE SQL AS $$
BEGIN
  CREATE OR REPLACE STREAM hive_changes ON TABLE census SHOW_INITIAL_ROWS = TRUE;
  MERGE INTO hive t USING hive_changes s ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET frames = s.frames;
  UPDATE census SET frames = 0;
  MERGE INTO hive t USING hive_changes s ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET frames = s.frames;  -- expect: warning
END $$;

-- case: an UPDATE from a stream
CREATE TABLE note (id INT, body VARCHAR);
CREATE STREAM note_changes ON TABLE note;
UPDATE archive t SET body = s.body FROM note_changes s WHERE t.id = s.id; -- expect: warning no-fix

-- case: a stream on the target
CREATE TABLE note (id INT, body VARCHAR, size INT);
CREATE STREAM note_changes ON TABLE note;
UPDATE note t SET size = LENGTH(s.body) FROM note_changes s WHERE t.id = s.id; -- expect: info "the target itself"
