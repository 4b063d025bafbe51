-- case: the key alone, on an engine that prunes only by constants
-- mergelint: dialect databricks
CREATE TABLE permit (permit_id INT, issued_on DATE, fee INT) CLUSTER BY (issued_on);
MERGE INTO permit t USING renewal s ON t.permit_id = s.permit_id  -- expect: info no-fix "never changes for a row"
WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: ON compares the column, which this engine does not always prune by
-- mergelint: dialect databricks
CREATE TABLE permit (permit_id INT, fee INT) CLUSTER BY (permit_id);
MERGE INTO permit t USING renewal s ON t.permit_id = s.permit_id  -- expect: info "the batch's values of permit_id"
WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: a column that moves
-- mergelint: dialect bigquery
CREATE TABLE permit (permit_id INT64, fee INT64, synced_at TIMESTAMP) PARTITION BY DATE(synced_at);
MERGE permit t USING renewal s ON t.permit_id = s.permit_id  -- expect: info "changes when a row is updated"
WHEN MATCHED THEN UPDATE SET fee = s.fee, synced_at = CURRENT_TIMESTAMP();

-- case: a bound that is a subquery
CREATE TABLE permit (permit_id INT, issued_on DATE, fee INT) CLUSTER BY (issued_on);
MERGE INTO permit t USING renewal s
ON t.permit_id = s.permit_id AND t.issued_on > (SELECT MIN(issued_on) FROM renewal)  -- expect: info "compute the bound first"
WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: BY SOURCE needs every row
-- mergelint: dialect bigquery
CREATE TABLE permit (permit_id INT64, issued_on DATE, fee INT64) PARTITION BY issued_on;
MERGE permit t USING renewal s ON t.permit_id = s.permit_id  -- expect: info "both in ON and in this clause"
WHEN NOT MATCHED BY SOURCE THEN DELETE;

-- case: BY SOURCE within a range
-- mergelint: dialect bigquery
CREATE TABLE permit (permit_id INT64, issued_on DATE, fee INT64) PARTITION BY issued_on;
MERGE permit t USING renewal s ON t.permit_id = s.permit_id AND t.issued_on = '2024-06-01'
WHEN NOT MATCHED BY SOURCE AND t.issued_on = '2024-06-01' THEN DELETE;

-- case: another rule has a rewrite
CREATE TABLE permit (permit_id INT, issued_on DATE, fee INT) CLUSTER BY (issued_on);
CREATE TABLE renewal (permit_id INT, issued_on DATE, fee INT);
MERGE INTO permit t USING renewal s ON t.permit_id = s.permit_id  -- expect: missing-pruning-column
WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: the join prunes
CREATE TABLE permit (permit_id INT, issued_on DATE, fee INT) CLUSTER BY (issued_on);
MERGE INTO permit t USING renewal s ON t.permit_id = s.permit_id AND t.issued_on = s.issued_on
WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: a bound on another time may prune
-- mergelint: dialect databricks
CREATE TABLE permit (permit_id INT, issued_on DATE, issued_at TIMESTAMP, fee INT) PARTITIONED BY (issued_on);
MERGE INTO permit t USING renewal s ON t.permit_id = s.permit_id AND t.issued_at > '2024-06-01'
WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: no layout
MERGE INTO permit t USING renewal s ON t.permit_id = s.permit_id WHEN MATCHED THEN UPDATE SET fee = s.fee;
