-- case: the extra grain is not stored
-- quiet: multi-match, unproven-source-key
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s  -- expect: warning witness "inserts both rows"
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: the extra grain is stored
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s  -- expect: info witness
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, shift, qty) VALUES (s.bin_id, s.shift, s.qty);

-- case: the extra grain is stored, and a key forbids it
-- mergelint: dialect postgres
CREATE TABLE bin (bin_id INT PRIMARY KEY, shift INT, qty INT);
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s  -- expect: warning "breaks this key"
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, shift, qty) VALUES (s.bin_id, s.shift, s.qty);

-- case: only the UPDATE is guarded
-- quiet: multi-match
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s  -- expect: warning witness
ON t.bin_id = s.bin_id
WHEN MATCHED AND s.shift = 1 THEN UPDATE SET qty = s.qty
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: the script's own rows
CREATE TABLE tally (bin_id INT, shift INT, qty INT, seen_at TIMESTAMP);
CREATE TABLE bin (bin_id INT, qty INT, seen_at TIMESTAMP);
INSERT INTO tally (bin_id, qty) VALUES (4, 1), (4, 2);
MERGE INTO bin t  -- source_key: evidence
USING tally s  -- expect: warning witness "are both inserted"
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: Trino fails on the next run
-- mergelint: dialect trino
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s  -- expect: "once the key is in the table"
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: an UPDATE makes it a multi-match
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: grouped by the key
MERGE INTO bin t  -- source_key: proven
USING (SELECT bin_id, SUM(qty) AS qty FROM tally GROUP BY 1) s
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: ON compares the whole grain
MERGE INTO bin t  -- source_key: proven
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s
ON t.bin_id = s.bin_id AND t.shift = s.shift
WHEN NOT MATCHED THEN INSERT (bin_id, shift, qty) VALUES (s.bin_id, s.shift, s.qty);

-- case: the guard keeps one row
MERGE INTO bin t  -- source_key: proven
USING (SELECT *, ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) AS n FROM tally) s
ON t.bin_id = s.bin_id
WHEN NOT MATCHED AND s.n = 1 THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: ON FALSE inserts everything on purpose
MERGE INTO bin t  -- source_key: proven
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s
ON FALSE
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: nothing is known
MERGE INTO bin t  -- source_key: unknown
USING tally s
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: nothing is inserted
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN DELETE;

-- case: repeated NULL keys are not one key
MERGE INTO bin t  -- source_key: proven
USING (VALUES (1, 5), (NULL, 6), (NULL, 7)) s (bin_id, qty)
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: the key is an element of an array
MERGE INTO bin t  -- source_key: evidence
USING (SELECT TRIM(f.value::STRING) AS bin_id FROM pallet p, LATERAL FLATTEN(p.bins) f) s  -- expect: warning "two elements"
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id) VALUES (s.bin_id);

-- case: the same with UNNEST
-- mergelint: dialect bigquery
MERGE INTO bin t  -- source_key: evidence
USING (SELECT b AS bin_id FROM pallet p, UNNEST(p.bins) AS b) s  -- expect: warning
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id) VALUES (s.bin_id);

-- case: the elements are made distinct
MERGE INTO bin t  -- source_key: proven
USING (SELECT DISTINCT f.value::STRING AS bin_id FROM pallet p, LATERAL FLATTEN(p.bins) f) s
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id) VALUES (s.bin_id);

-- case: the key is an element's own id
MERGE INTO bin t  -- source_key: unknown
USING (SELECT f.value:id::INT AS bin_id FROM pallet p, LATERAL FLATTEN(p.bins) f) s
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id) VALUES (s.bin_id);

-- case: the key is an identity
-- mergelint: dialect tsql
CREATE TABLE guest (id INT IDENTITY PRIMARY KEY, town VARCHAR(20));
MERGE INTO guest t USING (SELECT DISTINCT id, town, badge FROM arrival) s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (town) VALUES (s.town);
