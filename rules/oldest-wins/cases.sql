-- case: the ranking goes against the guard
-- fixed: ORDER BY seen_at DESC NULLS LAST) = 1
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at) = 1) s  -- expect: warning witness unsafe "oldest"
ON t.bin_id = s.bin_id
WHEN MATCHED AND t.seen_at < s.seen_at THEN UPDATE SET qty = s.qty, seen_at = s.seen_at;

-- case: ASC is written, and the guard allows for NULL
-- mergelint: dialect tsql
-- fixed: order by revision desc) as n
merge into bin t
using (select * from (select *, row_number() over (partition by bin_id order by revision asc) as n from tally) y where n = 1) s  -- expect: warning unsafe
on t.bin_id = s.bin_id
when matched and (t.revision is null or s.revision >= t.revision) then update set qty = s.qty, revision = s.revision;

-- case: the guard goes against the ranking
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED AND t.seen_at > s.seen_at THEN UPDATE SET qty = s.qty;  -- expect: warning witness no-fix "s.seen_at > t.seen_at"

-- case: the guard goes against the column's name
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id
WHEN MATCHED AND s.updated_at <= t.updated_at THEN UPDATE SET qty = s.qty, updated_at = s.updated_at;  -- expect: warning witness

-- case: no guard says which is wanted
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY updated_at) = 1) s  -- expect: info no-fix
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty, updated_at = s.updated_at;

-- case: both prefer the first sighting
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY loaded_at) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED AND s.loaded_at < t.loaded_at THEN UPDATE SET qty = s.qty, loaded_at = s.loaded_at;

-- case: an earliest time is kept
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id
WHEN MATCHED AND s.loaded_at < t.first_loaded_at THEN UPDATE SET first_loaded_at = s.loaded_at;

-- case: late rows have a clause of their own
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id
WHEN MATCHED AND s.updated_at > t.updated_at THEN UPDATE SET qty = s.qty, updated_at = s.updated_at
WHEN MATCHED AND s.updated_at < t.updated_at THEN UPDATE SET late_qty = s.qty;

-- case: a rank by amount
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY qty) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED AND s.qty > t.qty THEN UPDATE SET qty = s.qty;

-- case: the first row is only inserted
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY updated_at) = 1) s
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: the CTE is named for the newest row
MERGE INTO bin t
USING (
  WITH latest_tally AS (SELECT *, ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at) AS n FROM tally) -- expect: warning witness unsafe "called latest_tally"
  SELECT * FROM latest_tally WHERE n = 1) s
ON t.bin_id = s.bin_id WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the CTE is named for a period
MERGE INTO bin t
USING (
  WITH last_week AS (SELECT *, ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at) AS n FROM tally)
  SELECT * FROM last_week WHERE n = 1) s
ON t.bin_id = s.bin_id WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the least age is the newest
MERGE INTO bin t
USING (
  WITH latest_tally AS (SELECT *, ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY days_since_update) AS n FROM tally)
  SELECT * FROM latest_tally WHERE n = 1) s
ON t.bin_id = s.bin_id WHEN MATCHED THEN UPDATE SET qty = s.qty;
