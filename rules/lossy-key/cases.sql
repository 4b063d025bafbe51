-- case: a long integer as a double
-- mergelint: dialect databricks
CREATE TABLE bin (bin_id DOUBLE, qty INT);
CREATE TABLE tally (bin_id BIGINT, qty INT);
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id  -- expect: warning witness "large neighbouring"
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a text as a number
CREATE TABLE bin (bin_id VARCHAR, qty INT);
CREATE TABLE tally (bin_id INT, qty INT);
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id  -- expect: warning witness "01"
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a fraction is dropped
CREATE TABLE bin (bin_id INT, qty INT);
CREATE TABLE tally (bin_id NUMBER(9, 2), qty INT);
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id::INT  -- expect: "fraction"
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a text is cut
-- mergelint: dialect postgres
CREATE TABLE bin (bin_id VARCHAR(4), qty INT);
CREATE TABLE tally (bin_id VARCHAR(20), qty INT);
MERGE INTO bin t
USING tally s
ON t.bin_id = CAST(s.bin_id AS VARCHAR(4))  -- expect: "cuts"
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the time is a part of the key
CREATE TABLE bin (bin_id DATE, qty INT);
CREATE TABLE tally (bin_id TIMESTAMP PRIMARY KEY, qty INT);
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id::DATE  -- expect: "time of day"
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: glued in the source
MERGE INTO bin t
USING (SELECT MD5(aisle || slot) AS bin_id, qty FROM tally) s  -- expect: warning witness "aisle and slot"
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: glued in ON
MERGE INTO bin t
USING tally s
ON t.bin_id = CONCAT(s.aisle, '', s.slot)  -- expect: witness
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a widening
-- mergelint: dialect postgres
CREATE TABLE bin (bin_id BIGINT, qty INT);
CREATE TABLE tally (bin_id INT, qty INT);
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a short integer as a double
-- mergelint: dialect databricks
CREATE TABLE bin (bin_id DOUBLE, qty INT);
CREATE TABLE tally (bin_id INT, qty INT);
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a number as text
CREATE TABLE bin (bin_id VARCHAR, qty INT);
CREATE TABLE tally (bin_id INT, qty INT);
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id::VARCHAR
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a number that was loaded as text is parsed
CREATE TABLE bin (bin_id INT, qty INT);
CREATE TABLE tally (bin_id VARCHAR, qty INT);
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id::INT
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: days are what is compared
CREATE TABLE bin (bin_id DATE, qty INT);
CREATE TABLE tally (bin_id TIMESTAMP, qty INT);
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id::DATE
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the types are not known
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id::INT
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a separator
MERGE INTO bin t
USING (SELECT MD5(aisle || '-' || slot) AS bin_id, qty FROM tally) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: CONCAT_WS
MERGE INTO bin t
USING (SELECT CONCAT_WS('|', aisle, slot) AS bin_id, qty FROM tally) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a padded part
MERGE INTO bin t
USING (SELECT LPAD(aisle, 4, '0') || slot AS bin_id, qty FROM tally) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a part of fixed width
-- mergelint: dialect postgres
CREATE TABLE tally (aisle CHAR(6), slot INT, qty INT);
MERGE INTO bin t
USING (SELECT aisle || slot AS bin_id, qty FROM tally) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a date
CREATE TABLE tally (seen DATE, slot INT, qty INT);
MERGE INTO bin t
USING (SELECT slot || seen AS bin_id, qty FROM tally) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a constant prefix
MERGE INTO bin t
USING (SELECT 'b' || slot AS bin_id, qty FROM tally) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: glued, but not the key
MERGE INTO bin t
USING (SELECT bin_id, aisle || slot AS qty FROM tally) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: text is landed into a typed key
CREATE TABLE tally (bin_id TEXT, qty INT);
CREATE TABLE bin (bin_id INT, qty INT);
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id  -- expect: info
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: stored text is compared as a number
CREATE TABLE tally (bin_id INT, qty INT);
CREATE TABLE bin (bin_id TEXT, qty INT);
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id  -- expect: warning
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: an id without DDL may have a fixed width
MERGE INTO bin t USING (SELECT depot_id || aisle AS bin_key, qty FROM tally) s -- expect: info witness
ON t.bin_key = s.bin_key
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a counter has none
MERGE INTO bin t USING (SELECT depot_id || line_no AS bin_key, qty FROM tally) s -- expect: warning witness
ON t.bin_key = s.bin_key
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a long integer as a double, and no rows to show it
-- mergelint: dialect bigquery
CREATE TABLE bin (bin_id FLOAT64, qty INT64);
CREATE TABLE tally (bin_id INT64, qty INT64);
MERGE INTO bin t USING (SELECT bin_id, qty FROM tally WHERE qty IN (SELECT n FROM ML.PREDICT(m))) s
ON t.bin_id = s.bin_id WHEN MATCHED THEN UPDATE SET qty = s.qty; -- expect: info no-witness
