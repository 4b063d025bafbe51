-- case: one yard
-- mergelint: dialect tsql
-- fixed: BY SOURCE AND t.yard_id = 4 THEN
MERGE INTO hive t USING (SELECT yard_id, hive_no FROM census WHERE yard_id = 4) s
ON t.yard_id = s.yard_id AND t.hive_no = s.hive_no
WHEN NOT MATCHED BY SOURCE THEN DELETE; -- expect: witness unsafe

-- case: a variable in the select list, and a filter in ON that does not help
-- mergelint: dialect tsql
-- fixed: BY SOURCE AND t.yard_id = @yard THEN
MERGE INTO hive t USING (SELECT @yard AS yard_id, hive_no FROM census) s
ON t.yard_id = s.yard_id AND t.hive_no = s.hive_no
WHEN NOT MATCHED BY SOURCE THEN DELETE; -- expect: witness unsafe

-- case: a range of days that ON does not compare
-- mergelint: dialect bigquery
-- fixed: t.taken_on >= DATE '2025-05-01' AND t.taken_on <= DATE '2025-05-31'
MERGE yield t USING (SELECT * FROM harvest WHERE taken_on BETWEEN DATE '2025-05-01' AND DATE '2025-05-31') s
ON t.harvest_id = s.harvest_id
WHEN NOT MATCHED THEN INSERT (harvest_id, taken_on) VALUES (s.harvest_id, s.taken_on)
WHEN NOT MATCHED BY SOURCE THEN DELETE; -- expect: witness unsafe

-- case: only what changed, and a soft delete
-- mergelint: dialect postgres
MERGE INTO hive t USING (SELECT hive_id FROM census WHERE changed_at > (SELECT MAX(done_at) FROM loads)) s
ON t.hive_id = s.hive_id
WHEN NOT MATCHED BY SOURCE AND NOT t.is_deleted THEN UPDATE SET is_deleted = TRUE; -- expect: witness no-fix "recent"

-- case: the clause's range is wider
-- mergelint: dialect databricks
MERGE INTO yield t USING (SELECT * FROM harvest WHERE taken_on >= DATE '2025-05-01') s ON t.taken_on = s.taken_on
WHEN NOT MATCHED BY SOURCE AND t.taken_on >= DATE '2025-01-01' THEN DELETE; -- expect: witness

-- case: a snapshot
-- mergelint: dialect tsql
MERGE INTO hive t USING census s ON t.hive_id = s.hive_id WHEN NOT MATCHED BY SOURCE THEN DELETE;

-- case: the clause repeats the filter
-- mergelint: dialect tsql
MERGE INTO hive t USING (SELECT * FROM census WHERE yard_id = @yard) s ON t.yard_id = s.yard_id AND t.hive_no = s.hive_no
WHEN NOT MATCHED BY SOURCE AND t.yard_id = @yard THEN DELETE;

-- case: the clause asks the source
-- mergelint: dialect tsql
MERGE INTO hive t USING (SELECT * FROM census WHERE yard_id = 4) s ON t.yard_id = s.yard_id AND t.hive_no = s.hive_no
WHEN NOT MATCHED BY SOURCE AND t.yard_id IN (SELECT yard_id FROM census) THEN DELETE;

-- case: the target is the slice
-- mergelint: dialect tsql
WITH own AS (SELECT * FROM hive WHERE yard_id = 4)
MERGE INTO own t USING (SELECT * FROM census WHERE yard_id = 4) s ON t.yard_id = s.yard_id AND t.hive_no = s.hive_no
WHEN NOT MATCHED BY SOURCE THEN DELETE;

-- case: only the active rows belong there
-- mergelint: dialect tsql
MERGE INTO hive t USING (SELECT * FROM census WHERE status = 'active' AND hive_id IS NOT NULL AND hive_id > 0) s
ON t.hive_id = s.hive_id
WHEN NOT MATCHED THEN INSERT (hive_id, status) VALUES (s.hive_id, s.status) WHEN NOT MATCHED BY SOURCE THEN DELETE;

-- case: a list of reference rows
-- mergelint: dialect tsql
MERGE INTO grade t USING (VALUES (1, 'light'), (2, 'dark')) s (grade_id, title) ON t.grade_id = s.grade_id
WHEN NOT MATCHED BY SOURCE THEN DELETE;

-- case: a stamp in the select list
-- mergelint: dialect tsql
MERGE INTO hive t USING (SELECT hive_id, GETDATE() AS seen_at FROM census) s ON t.hive_id = s.hive_id
WHEN MATCHED THEN UPDATE SET seen_at = s.seen_at WHEN NOT MATCHED BY SOURCE THEN DELETE;

-- case: the latest snapshot
-- mergelint: dialect tsql
MERGE INTO hive t USING (SELECT hive_id FROM census WHERE batch_no = @batch) s ON t.hive_id = s.hive_id
WHEN NOT MATCHED BY SOURCE THEN DELETE;

-- case: a filter on the target in ON
-- mergelint: dialect tsql
-- fixed: BY SOURCE AND t.county = 'Kent' THEN
MERGE INTO hive t USING census s ON t.hive_id = s.hive_id AND t.county = 'Kent'
WHEN NOT MATCHED BY SOURCE THEN DELETE; -- expect: witness unsafe

-- case: the source filters on a column that it does not select
-- mergelint: dialect postgres
CREATE TABLE hive (hive_id INT, county TEXT);
MERGE INTO hive t USING (SELECT hive_id FROM census WHERE county = 'Kent') s ON t.hive_id = s.hive_id
WHEN NOT MATCHED BY SOURCE THEN DELETE; -- expect: witness unsafe

-- case: a range of keys
-- mergelint: dialect tsql
MERGE INTO hive t USING (SELECT * FROM census WHERE hive_id BETWEEN 100 AND 200) s ON t.hive_id = s.hive_id
WHEN NOT MATCHED BY SOURCE THEN DELETE; -- expect: witness unsafe

-- case: ON and the clause have the same filter
-- mergelint: dialect tsql
MERGE INTO hive t USING census s ON t.hive_id = s.hive_id AND t.county = 'Kent'
WHEN NOT MATCHED BY SOURCE AND t.county = 'Kent' THEN DELETE;

-- case: a flag
-- mergelint: dialect tsql
MERGE INTO hive t USING (SELECT * FROM census WHERE occupied = 1) s ON t.hive_id = s.hive_id
WHEN MATCHED THEN UPDATE SET occupied = s.occupied WHEN NOT MATCHED BY SOURCE THEN DELETE;

-- case: the latest snapshot, whose number is stored
-- mergelint: dialect tsql
MERGE INTO hive t USING (SELECT * FROM census WHERE batch_no = @batch) s ON t.hive_id = s.hive_id
WHEN MATCHED THEN UPDATE SET batch_no = s.batch_no WHEN NOT MATCHED BY SOURCE THEN DELETE;

-- case: the brackets of a type do not hold the column
-- fixed: BY SOURCE AND t.frames::numeric(9) = 5 THEN
-- mergelint: dialect postgres
MERGE INTO hive t USING (SELECT hive_id, frames FROM census WHERE frames::numeric(9) = 5) s ON t.hive_id = s.hive_id
WHEN NOT MATCHED THEN INSERT (hive_id, frames) VALUES (s.hive_id, s.frames)
WHEN NOT MATCHED BY SOURCE THEN DELETE; -- expect: witness unsafe
