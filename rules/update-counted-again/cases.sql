-- case: only the INSERT rows are kept
CREATE TABLE pick (pick_id INT, bin_id INT, qty INT);
CREATE STREAM picks ON TABLE pick;
MERGE INTO bin t
USING (SELECT bin_id, SUM(qty) AS qty FROM picks WHERE METADATA$ACTION = 'INSERT' GROUP BY bin_id) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = t.qty + s.qty;  -- expect: warning witness "nothing is subtracted"

-- case: both rows of an update are counted
CREATE TABLE pick (pick_id INT, bin_id INT, qty INT);
CREATE STREAM picks ON TABLE pick;
MERGE INTO bin t
USING (SELECT bin_id, COUNT(*) AS qty FROM picks GROUP BY bin_id) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = t.qty + s.qty;  -- expect: warning

-- case: the stream may be append-only
MERGE INTO bin t
USING (SELECT bin_id, SUM(qty) AS qty FROM picks WHERE METADATA$ACTION = 'INSERT' GROUP BY bin_id) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = t.qty + s.qty;  -- expect: info

-- case: it is append-only
CREATE TABLE pick (pick_id INT, bin_id INT, qty INT);
CREATE STREAM picks ON TABLE pick APPEND_ONLY = TRUE;
MERGE INTO bin t
USING (SELECT bin_id, SUM(qty) AS qty FROM picks WHERE METADATA$ACTION = 'INSERT' GROUP BY bin_id) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = t.qty + s.qty;

-- case: each row has a sign
CREATE TABLE pick (pick_id INT, bin_id INT, qty INT);
CREATE STREAM picks ON TABLE pick;
MERGE INTO bin t
USING (SELECT bin_id, SUM(qty * IFF(METADATA$ACTION = 'INSERT', 1, -1)) AS qty FROM picks GROUP BY bin_id) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = t.qty + s.qty;

-- case: updates are left out
CREATE TABLE pick (pick_id INT, bin_id INT, qty INT);
CREATE STREAM picks ON TABLE pick;
MERGE INTO bin t
USING (SELECT bin_id, COUNT(*) AS qty FROM picks WHERE METADATA$ACTION = 'INSERT' AND NOT METADATA$ISUPDATE GROUP BY bin_id) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = t.qty + s.qty;

-- case: deletes are subtracted by a clause
CREATE TABLE pick (pick_id INT, bin_id INT, qty INT);
CREATE STREAM picks ON TABLE pick;
MERGE INTO bin t USING picks s ON t.bin_id = s.bin_id
WHEN MATCHED AND s.METADATA$ACTION = 'INSERT' THEN UPDATE SET qty = t.qty + s.qty
WHEN MATCHED THEN UPDATE SET qty = t.qty - s.qty;

-- case: a version number counts changes on purpose
CREATE TABLE pick (pick_id INT, bin_id INT, qty INT);
CREATE STREAM picks ON TABLE pick;
MERGE INTO bin t USING picks s ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET version = t.version + 1;
