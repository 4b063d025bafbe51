-- case: the version is stored and not compared
-- fixed: WHEN MATCHED AND (t.seen_at IS NULL OR s.seen_at >= t.seen_at) THEN
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty, seen_at = s.seen_at;  -- expect: info witness unsafe

-- case: a version that is never NULL
-- fixed: WHEN MATCHED AND s.seen_at >= t.seen_at THEN
CREATE TABLE bin (bin_id INT, qty INT, seen_at TIMESTAMP NOT NULL);
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty, seen_at = s.seen_at;  -- expect: witness unsafe

-- case: a later clause would catch the older row
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED AND s.qty > 0 THEN UPDATE SET qty = s.qty, seen_at = s.seen_at  -- expect: no-fix
WHEN MATCHED THEN DELETE;

-- case: compared in the guard
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED AND s.seen_at > t.seen_at THEN UPDATE SET qty = s.qty, seen_at = s.seen_at;

-- case: compared in the assignment
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = IFF(s.seen_at > t.seen_at, s.qty, t.qty), seen_at = GREATEST(s.seen_at, t.seen_at);

-- case: the source starts at the target's newest row
MERGE INTO bin t
USING (SELECT * FROM tally WHERE seen_at > (SELECT MAX(b.seen_at) FROM bin b) QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty, seen_at = s.seen_at;

-- case: the version is not stored
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the oldest row is wanted
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty, seen_at = s.seen_at;

-- case: ranked by an amount
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY qty DESC) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: not ranked
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty, seen_at = s.seen_at;

-- case: no fix on an engine without guards
-- mergelint: dialect redshift
MERGE INTO bin
USING (SELECT * FROM (SELECT bin_id, seen_at, ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) AS rn FROM tally) x WHERE rn = 1) s
ON bin.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET seen_at = s.seen_at -- expect: no-fix
WHEN NOT MATCHED THEN INSERT (bin_id, seen_at) VALUES (s.bin_id, s.seen_at);
