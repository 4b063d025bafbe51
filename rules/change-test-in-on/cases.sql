-- case: one of several values differs
-- fixed: WHEN MATCHED AND (t.qty <> s.qty OR t.aisle <> s.aisle) THEN
MERGE INTO bin t USING tally s
ON t.bin_id = s.bin_id AND (t.qty <> s.qty OR t.aisle <> s.aisle)  -- expect: warning witness unsafe "again on every run"
WHEN MATCHED THEN UPDATE SET qty = s.qty, aisle = s.aisle
WHEN NOT MATCHED THEN INSERT (bin_id, qty, aisle) VALUES (s.bin_id, s.qty, s.aisle);

-- case: the incoming row is newer
MERGE INTO bin t USING tally s
ON t.bin_id = s.bin_id AND s.seen_at > t.seen_at  -- expect: warning witness unsafe
WHEN MATCHED THEN UPDATE SET seen_at = s.seen_at
WHEN NOT MATCHED THEN INSERT (bin_id, seen_at) VALUES (s.bin_id, s.seen_at);

-- case: a null-safe test that comes first
MERGE INTO bin t USING tally s
ON t.qty IS DISTINCT FROM s.qty AND t.bin_id = s.bin_id  -- expect: warning witness no-fix
WHEN MATCHED THEN UPDATE SET qty = s.qty
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: nothing is inserted
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id AND t.qty <> s.qty
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the source holds only what changed
MERGE INTO bin t
USING (SELECT bin_id, qty FROM tally EXCEPT SELECT bin_id, qty FROM bin) s
ON t.bin_id = s.bin_id AND t.qty <> s.qty
WHEN MATCHED THEN UPDATE SET qty = s.qty
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: a range that holds the inserted row
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id AND s.seen_at >= t.opened_at AND s.seen_at < t.closed_at
WHEN MATCHED THEN UPDATE SET qty = s.qty
WHEN NOT MATCHED THEN INSERT (bin_id, opened_at, closed_at)
  VALUES (s.bin_id, s.seen_at, DATEADD(day, 1, s.seen_at));
