-- case: the key alone
-- mergelint: dialect bigquery
CREATE TABLE toll (plate STRING, passed_at TIMESTAMP, fee INT64) PARTITION BY DATE(passed_at)
OPTIONS (description = 'gates', require_partition_filter = TRUE);
MERGE toll t USING toll_batch s ON t.plate = s.plate  -- expect: error "requires a filter on passed_at"
WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: a join is no filter
-- mergelint: dialect bigquery
CREATE TABLE toll (plate STRING, passed_at TIMESTAMP, fee INT64) PARTITION BY DATE(passed_at)
OPTIONS (description = 'gates', require_partition_filter = TRUE);
MERGE toll t USING toll_batch s ON t.plate = s.plate AND t.passed_at = s.passed_at  -- expect: error
WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: nor is a subquery
-- mergelint: dialect bigquery
CREATE TABLE toll (plate STRING, passed_at TIMESTAMP, fee INT64) PARTITION BY DATE(passed_at)
OPTIONS (description = 'gates', require_partition_filter = TRUE);
MERGE toll t USING toll_batch s ON t.plate = s.plate AND t.passed_at > (SELECT MIN(passed_at) FROM toll_batch)  -- expect: error
WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: turned on later
-- mergelint: dialect bigquery
CREATE TABLE toll (plate STRING, passed_at TIMESTAMP, fee INT64) PARTITION BY DATE(passed_at)
OPTIONS (description = 'gates', require_partition_filter = FALSE);
ALTER TABLE toll SET OPTIONS (require_partition_filter = true);
MERGE toll t USING toll_batch s ON t.plate = s.plate  -- expect: error
WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: turned off later
-- mergelint: dialect bigquery
CREATE TABLE toll (plate STRING, passed_at TIMESTAMP, fee INT64) PARTITION BY DATE(passed_at)
OPTIONS (description = 'gates', require_partition_filter = TRUE);
ALTER TABLE toll SET OPTIONS (require_partition_filter = false);
MERGE toll t USING toll_batch s ON t.plate = s.plate
WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: off
-- mergelint: dialect bigquery
CREATE TABLE toll (plate STRING, passed_at TIMESTAMP, fee INT64) PARTITION BY DATE(passed_at)
OPTIONS (description = 'gates', require_partition_filter = FALSE);
MERGE toll t USING toll_batch s ON t.plate = s.plate
WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: a bound
-- mergelint: dialect bigquery
CREATE TABLE toll (plate STRING, passed_at TIMESTAMP, fee INT64) PARTITION BY DATE(passed_at)
OPTIONS (description = 'gates', require_partition_filter = TRUE);
MERGE toll t USING toll_batch s ON t.plate = s.plate AND DATE(t.passed_at) >= '2025-02-01'
WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: a filter that every row passes
-- mergelint: dialect bigquery
CREATE TABLE toll (plate STRING, passed_at TIMESTAMP, fee INT64) PARTITION BY DATE(passed_at)
OPTIONS (description = 'gates', require_partition_filter = TRUE);
MERGE toll t USING toll_batch s ON t.plate = s.plate AND t.passed_at IS NOT NULL
WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: a guard
-- mergelint: dialect bigquery
CREATE TABLE toll (plate STRING, passed_at TIMESTAMP, fee INT64) PARTITION BY DATE(passed_at)
OPTIONS (description = 'gates', require_partition_filter = TRUE);
MERGE toll t USING toll_batch s ON t.plate = s.plate
WHEN MATCHED AND t.passed_at > '2025-02-01' THEN DELETE;

-- case: a placeholder
-- mergelint: dialect bigquery
CREATE TABLE toll (plate STRING, passed_at TIMESTAMP, fee INT64) PARTITION BY DATE(passed_at)
OPTIONS (description = 'gates', require_partition_filter = TRUE);
MERGE toll t USING toll_batch s ON t.plate = s.plate AND {{ window }}
WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: the source's filter, over an equality
-- mergelint: dialect bigquery
CREATE TABLE toll (plate STRING, passed_at TIMESTAMP, fee INT64) PARTITION BY DATE(passed_at)
OPTIONS (description = 'gates', require_partition_filter = TRUE);
MERGE toll t USING (SELECT * FROM toll_batch WHERE passed_at > '2025-02-01') s ON t.plate = s.plate AND t.passed_at = s.passed_at
WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: nothing is read
-- mergelint: dialect bigquery
CREATE TABLE toll (plate STRING, passed_at TIMESTAMP, fee INT64) PARTITION BY DATE(passed_at)
OPTIONS (description = 'gates', require_partition_filter = TRUE);
MERGE toll t USING toll_batch s ON FALSE
WHEN NOT MATCHED THEN INSERT (plate) VALUES (s.plate);

-- case: everything is read
-- mergelint: dialect bigquery
CREATE TABLE toll (plate STRING, passed_at TIMESTAMP, fee INT64) PARTITION BY DATE(passed_at)
OPTIONS (description = 'gates', require_partition_filter = TRUE);
MERGE toll t USING toll_batch s ON FALSE  -- expect: error
WHEN NOT MATCHED BY SOURCE THEN DELETE;

-- case: the time of arrival has two names, which no DDL lists
-- mergelint: dialect bigquery
-- quiet: invalid-merge, unpruned-target
CREATE TABLE toll (plate STRING, fee INT64) PARTITION BY DATE(_PARTITIONTIME) OPTIONS (require_partition_filter = TRUE);
MERGE toll t USING toll_batch s ON t.plate = s.plate AND t._PARTITIONDATE = DATE '2025-02-01'
WHEN MATCHED THEN UPDATE SET fee = s.fee;
