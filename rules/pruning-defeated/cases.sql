-- case: a needless null-safe test
-- mergelint: dialect trino
-- fixed: ON (t.no = s.no)
CREATE TABLE ride (no INTEGER NOT NULL, fare INTEGER);
MERGE INTO ride t USING ride_fix s
ON (t.no = s.no OR (t.no IS NULL AND s.no IS NULL)) -- expect: info safe
WHEN MATCHED THEN UPDATE SET fare = s.fare;

-- case: a null-safe test that may be needed
CREATE TABLE ride (no INT PRIMARY KEY, fare INT);
MERGE INTO ride t USING ride_fix s
ON t.no = s.no OR (t.no IS NULL AND s.no IS NULL) -- expect: no-fix
WHEN MATCHED THEN UPDATE SET fare = s.fare;

-- case: COALESCE of what is never NULL
-- fixed: AND t.day = s.day
CREATE TABLE ride (no INT, day DATE NOT NULL, fare INT) CLUSTER BY (day);
CREATE TABLE ride_fix (no INT, day DATE NOT NULL, fare INT);
MERGE INTO ride t USING ride_fix s ON t.no = s.no
  AND NVL(t.day, '1900-01-01') = NVL(s.day, '1900-01-01') -- expect: safe "a function"
WHEN MATCHED THEN UPDATE SET fare = s.fare;

-- case: a year becomes a range
-- mergelint: dialect postgres
-- fixed: t.day >= DATE '2025-01-01' AND t.day < DATE '2026-01-01'
CREATE TABLE ride (no INT, day DATE, fare INT) PARTITION BY RANGE (day);
CREATE TABLE ride_fix (no INT, fare INT);
MERGE INTO ride t USING ride_fix s ON t.no = s.no
  AND EXTRACT(YEAR FROM t.day) = 2025 -- expect: safe
WHEN MATCHED THEN UPDATE SET fare = s.fare;

-- case: text made of the date
CREATE TABLE ride (no INT, day DATE, fare INT) CLUSTER BY (day);
MERGE INTO ride t USING ride_fix s ON t.no = s.no
  AND TO_CHAR(t.day, 'YYYY-MM-DD') = s.day_text -- expect: no-fix
WHEN MATCHED THEN UPDATE SET fare = s.fare;

-- case: an arm that lets every partition through
CREATE TABLE ride (no INT, day DATE, fare INT) CLUSTER BY (day);
MERGE INTO ride t USING ride_fix s ON t.no = s.no
  AND (t.day = s.day OR s.day IS NULL) -- expect: no-fix "an OR"
WHEN MATCHED THEN UPDATE SET fare = s.fare;

-- case: Snowflake sees through a cast to DATE
CREATE TABLE ride (no INT, at TIMESTAMP, fare INT) CLUSTER BY (at);
MERGE INTO ride t USING ride_fix s ON t.no = s.no AND t.at::DATE = s.day WHEN MATCHED THEN UPDATE SET fare = s.fare;

-- case: the layout's own expression
CREATE TABLE ride (no INT, zone VARCHAR, fare INT) CLUSTER BY (UPPER(zone));
MERGE INTO ride t USING ride_fix s ON t.no = s.no AND UPPER(t.zone) = s.zone WHEN MATCHED THEN UPDATE SET fare = s.fare;

-- case: the function is on the source's side
CREATE TABLE ride (no INT, zone VARCHAR, fare INT) CLUSTER BY (zone);
MERGE INTO ride t USING ride_fix s ON t.no = s.no AND t.zone = UPPER(s.zone) WHEN MATCHED THEN UPDATE SET fare = s.fare;

-- case: another conjunct prunes
CREATE TABLE ride (no INT, day DATE, fare INT) CLUSTER BY (day);
MERGE INTO ride t USING ride_fix s ON t.no = s.no AND DAYOFWEEK(t.day) = 1 AND t.day >= '2025-01-01'
WHEN MATCHED THEN UPDATE SET fare = s.fare;

-- case: an OR of bounds prunes
CREATE TABLE ride (no INT, day DATE, fare INT) CLUSTER BY (day);
MERGE INTO ride t USING ride_fix s ON t.no = s.no AND (t.day >= '2025-01-01' OR t.day IS NULL)
WHEN MATCHED THEN UPDATE SET fare = s.fare;

-- case: a plain key stands beside the null-safe one
MERGE INTO ride t USING ride_fix s ON t.no = s.no AND (t.leg = s.leg OR (t.leg IS NULL AND s.leg IS NULL))
WHEN MATCHED THEN UPDATE SET fare = s.fare;

-- case: no layout to hide
MERGE INTO ride t USING ride_fix s ON UPPER(t.code) = UPPER(s.code) WHEN MATCHED THEN UPDATE SET fare = s.fare;

-- case: SQL Server reads the spelled-out test
-- mergelint: dialect tsql
MERGE INTO ride t USING ride_fix s ON t.no = s.no OR (t.no IS NULL AND s.no IS NULL)
WHEN MATCHED THEN UPDATE SET fare = s.fare;

-- case: BigQuery prunes through a difference of times
-- mergelint: dialect bigquery
CREATE TABLE gauge (post_id INT64, seen_at TIMESTAMP, level INT64) PARTITION BY DATE(seen_at);
MERGE gauge t USING sounding s ON t.post_id = s.post_id AND TIMESTAMP_DIFF(t.seen_at, TIMESTAMP '2024-06-01', DAY) > 3
WHEN MATCHED THEN UPDATE SET level = s.level;

-- case: but not through the number of a month
-- mergelint: dialect bigquery
CREATE TABLE gauge (post_id INT64, seen_on DATE, level INT64) PARTITION BY seen_on;
MERGE gauge t USING sounding s ON t.post_id = s.post_id AND EXTRACT(MONTH FROM t.seen_on) = 6  -- expect: info
WHEN MATCHED THEN UPDATE SET level = s.level;
