-- case: ordered by the partition
-- quiet: multi-match, unproven-source-key
MERGE INTO bin t  -- source_key: proven
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY bin_id) = 1) s  -- expect: warning witness "qty" "every row ties"
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: ordered by a constant
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY 1) = 1) s  -- expect: witness
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: ordered by the clock
CREATE TABLE tally (bin_id INT, qty INT);
MERGE INTO bin t
USING (SELECT *, CURRENT_TIMESTAMP() AS loaded_at FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY loaded_at DESC) = 1) s  -- expect: witness
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: ordered by (SELECT NULL)
-- mergelint: dialect tsql
MERGE INTO bin t
USING (SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY (SELECT NULL)) AS n FROM tally) a WHERE n = 1) s  -- expect: witness
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: not ordered
-- mergelint: dialect bigquery
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id) = 1) s  -- expect: witness "no ORDER BY"
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: DISTINCT ON, ordered by the same
-- mergelint: dialect postgres
MERGE INTO bin t
USING (SELECT DISTINCT ON (bin_id) bin_id, qty FROM tally ORDER BY bin_id) s  -- expect: witness
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: ordered by a time
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: ordered by the partition, then a time
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY bin_id, seen_at) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: partitioned by all that is read
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id, qty ORDER BY bin_id) = 1) s
ON t.bin_id = s.bin_id AND t.qty = s.qty
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: only the key is read
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY bin_id) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN DELETE;

-- case: what is read is the same in the partition
MERGE INTO bin t
USING (SELECT bin_id, SUM(qty) OVER (PARTITION BY bin_id) AS qty FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY bin_id) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: there are no ties
CREATE TABLE tally (bin_id INT NOT NULL PRIMARY KEY, qty INT, aisle INT);
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY bin_id) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: partitioned by a digest of the row
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY MD5(bin_id || '-' || qty) ORDER BY 1) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: chance is what is asked for
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY RANDOM()) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the rows are only numbered
MERGE INTO bin t
USING (SELECT *, ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY 1) AS n FROM tally) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: an alias that may be the table's column too
MERGE INTO bin t
USING (SELECT bin_id, qty, CURRENT_DATE AS seen_on FROM tally
  QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_on DESC) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the DDL shows that it is the alias
CREATE TABLE tally (bin_id INT, qty INT);
MERGE INTO bin t
USING (SELECT bin_id, qty, CURRENT_DATE AS seen_on FROM tally
  QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_on DESC) = 1) s  -- expect: warning
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: copies of one event
MERGE INTO jar t
USING (SELECT * FROM batch QUALIFY ROW_NUMBER() OVER (PARTITION BY jar_id, event_id ORDER BY event_id) = 1) s -- expect: info witness "copies"
ON t.jar_id = s.jar_id AND t.event_id = s.event_id
WHEN MATCHED THEN UPDATE SET grams = s.grams;

-- case: the partition has a time, but lacks the key
MERGE INTO jar t
USING (SELECT * FROM batch QUALIFY ROW_NUMBER() OVER (PARTITION BY shop, filled_at ORDER BY filled_at) = 1) s -- expect: warning witness
ON t.jar_id = s.jar_id AND t.shop = s.shop AND t.filled_at = s.filled_at
WHEN MATCHED THEN UPDATE SET grams = s.grams;

-- case: copies of one reading, which the key also numbers
MERGE INTO reading t
USING (SELECT * FROM landed QUALIFY ROW_NUMBER() OVER (PARTITION BY meter_id, read_ts ORDER BY read_ts) = 1) s  -- expect: info "copies of one event"
ON t.meter_id = s.meter_id AND t.reading_no = s.reading_no
WHEN MATCHED THEN UPDATE SET litres = s.litres;

-- case: no order would mend a partition that is not the key
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY loaded_at ORDER BY loaded_at) = 1) s  -- expect: warning "partition by bin_id, and order"
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: only the loader's own columns differ
MERGE INTO score t
USING (SELECT hive_id, _staged_at FROM raw_score QUALIFY ROW_NUMBER() OVER (PARTITION BY hive_id ORDER BY hive_id) = 1) s -- expect: info "how they were loaded"
ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET _staged_at = s._staged_at;

-- case: the tied readings have ids of their own, which are in the key
MERGE INTO reading t
USING (SELECT id, scale_id, weighed_at, kilos FROM feed
       QUALIFY ROW_NUMBER() OVER (PARTITION BY scale_id, weighed_at ORDER BY weighed_at DESC) = 1) s -- expect: warning witness
ON t.id = s.id AND t.scale_id = s.scale_id WHEN MATCHED THEN UPDATE SET kilos = s.kilos;

-- case: a value that only Oracle's DELETE WHERE reads
-- mergelint: dialect oracle
MERGE INTO berth t
USING (SELECT id, op FROM (SELECT c.*, ROW_NUMBER() OVER (PARTITION BY id ORDER BY id) rn FROM calls c) WHERE rn = 1) s -- expect: warning
ON (t.id = s.id) WHEN MATCHED THEN UPDATE SET t.seen = 1 DELETE WHERE s.op = 'D';
