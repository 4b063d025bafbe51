-- case: a table without DDL
MERGE INTO bin t  -- source_key: unknown
USING tally s  -- expect: info no-fix "-- mergelint: unique tally(bin_id)" "SELECT s.bin_id, COUNT(*) AS copies FROM tally s WHERE s.bin_id IS NOT NULL GROUP BY s.bin_id HAVING COUNT(*) > 1"
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the declaration uses the table's own names
MERGE INTO bin t  -- source_key: unknown
USING (SELECT slot_no AS bin_id, qty FROM depot.tally WHERE qty > 0) s  -- expect: "unique depot.tally(slot_no)"
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a joined table needs one too
-- mergelint: unique tally(bin_id)
MERGE INTO bin t  -- source_key: unknown
USING (SELECT y.bin_id, r.qty FROM tally y LEFT JOIN rack r ON r.slot = y.slot) s  -- expect: "unique rack(slot)"
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a computed key
MERGE INTO bin t  -- source_key: unknown
USING (SELECT UPPER(code) AS bin_id, qty FROM tally) s  -- expect: "--keep-latest COLUMN"
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: rows that are only inserted
MERGE INTO bin t  -- source_key: unknown
USING tally s  -- expect: "be inserted"
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: a declaration
-- mergelint: unique tally(bin_id)
MERGE INTO bin t  -- source_key: declared
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: declarations for both tables
-- mergelint: unique tally(bin_id)
-- mergelint: unique rack(slot)
MERGE INTO bin t  -- source_key: declared
USING (SELECT y.bin_id, r.qty FROM tally y LEFT JOIN rack r ON r.slot = y.slot) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: an unenforced key
CREATE TABLE tally (bin_id INT NOT NULL PRIMARY KEY, qty INT, aisle INT);
MERGE INTO bin t  -- source_key: declared
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: an enforced key
-- mergelint: dialect duckdb
CREATE TABLE tally (bin_id INT NOT NULL PRIMARY KEY, qty INT, aisle INT);
MERGE INTO bin t  -- source_key: proven
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a deduplication
MERGE INTO bin t  -- source_key: proven
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: evidence
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a duplicate would not matter
MERGE INTO bin t  -- source_key: unknown
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN DELETE;

-- case: the script shows that the guard picks one of the rows
CREATE TABLE tally (bin_id INT, shift INT, qty INT, seen_at TIMESTAMP);
CREATE TABLE bin (bin_id INT, qty INT, seen_at TIMESTAMP);
INSERT INTO bin (bin_id) VALUES (4);
INSERT INTO tally (bin_id, shift, qty) VALUES (4, 1, 1), (4, 2, 2);
MERGE INTO bin t  -- source_key: unknown
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED AND s.shift = 1 THEN UPDATE SET qty = s.qty;

-- case: a cast after the deduplication
MERGE INTO bin t  -- source_key: unknown
USING (SELECT CAST(y.bin_id AS INT) AS bin_id, qty FROM tally y QUALIFY ROW_NUMBER() OVER (PARTITION BY y.bin_id ORDER BY y.seen_at DESC) = 1) s  -- expect: "since the cast in CAST(y.bin_id AS INT)" "deduplicate by"
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a join after the deduplication
MERGE INTO bin t  -- source_key: unknown
USING (SELECT d.bin_id, r.qty FROM (SELECT * FROM tally y QUALIFY ROW_NUMBER() OVER (PARTITION BY y.bin_id ORDER BY y.seen_at DESC) = 1) d JOIN rack r ON r.rack_id = d.rack_id) s  -- expect: "a join may repeat" "unique rack(rack_id)"
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a source with a variable gets no query to paste
MERGE INTO bin t  -- source_key: unknown
USING (SELECT * FROM tally WHERE shift = :shift) s  -- expect: "mergelint probe"
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a key that is compared in part, beside a column that may complete another
CREATE TABLE frame (hive_id INT, slot INT, tag VARCHAR, cells INT, PRIMARY KEY (hive_id, slot));
MERGE INTO comb t USING frame s -- expect: info "the key of frame also has slot"
ON t.hive_id = s.hive_id AND t.tag = s.tag WHEN MATCHED THEN UPDATE SET cells = s.cells;
