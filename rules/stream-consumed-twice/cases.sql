-- case: an INSERT comes first
-- fixed: BEGIN TRANSACTION;
CREATE TABLE jar_raw (jar_id INT);
CREATE STREAM fresh ON TABLE jar_raw APPEND_ONLY = TRUE;
INSERT INTO jar_log (jar_id) SELECT jar_id FROM fresh;
MERGE INTO jar t USING fresh s ON t.jar_id = s.jar_id WHEN NOT MATCHED THEN INSERT (jar_id) VALUES (s.jar_id); -- expect: witness unsafe

-- case: two MERGEs in a procedure, and no DDL
CREATE PROCEDURE shelve() RETURNS INT LANGUAGE SQL AS $$
BEGIN
  MERGE INTO jar t USING fresh s ON t.jar_id = s.jar_id WHEN MATCHED AND s.METADATA$ACTION = 'DELETE' THEN DELETE;
  MERGE INTO lid t USING fresh s ON t.jar_id = s.jar_id -- expect: unsafe
  WHEN MATCHED AND s.METADATA$ACTION = 'DELETE' THEN DELETE;
END
$$;

-- case: the MERGE comes first, and three statements give one finding
CREATE STREAM fresh ON TABLE jar_raw APPEND_ONLY = TRUE;
MERGE INTO jar t USING fresh s ON t.jar_id = s.jar_id WHEN NOT MATCHED THEN INSERT (jar_id) VALUES (s.jar_id);
INSERT INTO jar_log (jar_id) SELECT jar_id FROM fresh; -- expect: witness unsafe
DELETE FROM crate WHERE jar_id IN (SELECT jar_id FROM fresh);

-- case: CREATE TABLE AS consumes it too
CREATE STREAM fresh ON TABLE jar_raw APPEND_ONLY = TRUE;
CREATE TEMPORARY TABLE seen AS SELECT jar_id FROM fresh;
MERGE INTO jar t USING fresh s ON t.jar_id = s.jar_id WHEN NOT MATCHED THEN INSERT (jar_id) VALUES (s.jar_id); -- expect: no-fix

-- case: a COMMIT between them
CREATE STREAM fresh ON TABLE jar_raw APPEND_ONLY = TRUE;
BEGIN;
INSERT INTO jar_log (jar_id) SELECT jar_id FROM fresh;
COMMIT;
MERGE INTO jar t USING fresh s ON t.jar_id = s.jar_id WHEN NOT MATCHED THEN INSERT (jar_id) VALUES (s.jar_id); -- expect: no-fix

-- case: CREATE TABLE AS commits the transaction
CREATE STREAM fresh ON TABLE jar_raw APPEND_ONLY = TRUE;
BEGIN;
CREATE TEMPORARY TABLE seen AS SELECT jar_id FROM fresh;
MERGE INTO jar t USING fresh s ON t.jar_id = s.jar_id WHEN NOT MATCHED THEN INSERT (jar_id) VALUES (s.jar_id); -- expect: no-fix
COMMIT;

-- case: so does DDL between the two
CREATE STREAM fresh ON TABLE jar_raw APPEND_ONLY = TRUE;
BEGIN;
INSERT INTO jar_log (jar_id) SELECT jar_id FROM fresh;
DROP TABLE old_jars;
MERGE INTO jar t USING fresh s ON t.jar_id = s.jar_id WHEN NOT MATCHED THEN INSERT (jar_id) VALUES (s.jar_id); -- expect: no-fix
COMMIT;

-- case: one transaction
CREATE STREAM fresh ON TABLE jar_raw APPEND_ONLY = TRUE;
BEGIN;
INSERT INTO jar_log (jar_id) SELECT jar_id FROM fresh;
MERGE INTO jar t USING fresh s ON t.jar_id = s.jar_id WHEN NOT MATCHED THEN INSERT (jar_id) VALUES (s.jar_id);
COMMIT;

-- case: AUTOCOMMIT is off
CREATE STREAM fresh ON TABLE jar_raw APPEND_ONLY = TRUE;
ALTER SESSION SET AUTOCOMMIT = FALSE;
INSERT INTO jar_log (jar_id) SELECT jar_id FROM fresh;
MERGE INTO jar t USING fresh s ON t.jar_id = s.jar_id WHEN NOT MATCHED THEN INSERT (jar_id) VALUES (s.jar_id);

-- case: the table changes between them
CREATE STREAM fresh ON TABLE jar_raw APPEND_ONLY = TRUE;
INSERT INTO jar_log (jar_id) SELECT jar_id FROM fresh;
INSERT INTO jar_raw VALUES (4);
MERGE INTO jar t USING fresh s ON t.jar_id = s.jar_id WHEN NOT MATCHED THEN INSERT (jar_id) VALUES (s.jar_id);

-- case: a query consumes nothing
CREATE STREAM fresh ON TABLE jar_raw APPEND_ONLY = TRUE;
SELECT COUNT(*) FROM fresh;
MERGE INTO jar t USING fresh s ON t.jar_id = s.jar_id WHEN NOT MATCHED THEN INSERT (jar_id) VALUES (s.jar_id);

-- case: two branches
CREATE STREAM fresh ON TABLE jar_raw APPEND_ONLY = TRUE;
BEGIN
  IF (full_load) THEN
    INSERT INTO jar_log (jar_id) SELECT jar_id FROM fresh;
  ELSE
    MERGE INTO jar t USING fresh s ON t.jar_id = s.jar_id WHEN NOT MATCHED THEN INSERT (jar_id) VALUES (s.jar_id);
  END IF;
END;

-- case: a stream each
CREATE STREAM fresh ON TABLE jar_raw APPEND_ONLY = TRUE;
CREATE STREAM fresh_too ON TABLE jar_raw APPEND_ONLY = TRUE;
INSERT INTO jar_log (jar_id) SELECT jar_id FROM fresh_too;
MERGE INTO jar t USING fresh s ON t.jar_id = s.jar_id WHEN NOT MATCHED THEN INSERT (jar_id) VALUES (s.jar_id);

-- case: the MERGE reads a copy
CREATE STREAM fresh ON TABLE jar_raw APPEND_ONLY = TRUE;
CREATE TEMPORARY TABLE seen AS SELECT jar_id FROM fresh;
MERGE INTO jar t USING seen s ON t.jar_id = s.jar_id WHEN NOT MATCHED THEN INSERT (jar_id) VALUES (s.jar_id);

-- case: the stream is emptied on purpose
CREATE STREAM fresh ON TABLE jar_raw APPEND_ONLY = TRUE;
MERGE INTO jar t USING fresh s ON t.jar_id = s.jar_id WHEN NOT MATCHED THEN INSERT (jar_id) VALUES (s.jar_id);
CREATE TEMPORARY TABLE sink AS SELECT * FROM fresh LIMIT 1;
INSERT INTO sink SELECT * FROM fresh WHERE 0 = 1;

-- case: a stream by its name alone
MERGE INTO bin t USING raw.tally_strm s ON t.bin_id = s.bin_id WHEN MATCHED THEN UPDATE SET qty = s.qty;
MERGE INTO rack t USING raw.tally_strm s ON t.rack_id = s.rack_id WHEN MATCHED THEN UPDATE SET qty = s.qty;  -- expect: info no-fix "only its name"

-- case: a name that only holds the word
MERGE INTO bin t USING upstream_tally s ON t.bin_id = s.bin_id WHEN MATCHED THEN UPDATE SET qty = s.qty;
MERGE INTO rack t USING upstream_tally s ON t.rack_id = s.rack_id WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: an engine without streams
-- mergelint: dialect postgres
MERGE INTO bin t USING tally_stream s ON t.bin_id = s.bin_id WHEN MATCHED THEN UPDATE SET qty = s.qty;
MERGE INTO rack t USING tally_stream s ON t.rack_id = s.rack_id WHEN MATCHED THEN UPDATE SET qty = s.qty;
