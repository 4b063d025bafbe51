-- case: a table without DDL
MERGE INTO bin t  -- source_key: unknown
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a unique column whose NULLs match
-- mergelint: dialect postgres
CREATE TABLE tally (bin_id INT UNIQUE, qty INT);
MERGE INTO bin t  -- source_key: unknown
USING tally s
ON t.bin_id IS NOT DISTINCT FROM s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: NULL and 0 become one key
MERGE INTO bin t  -- source_key: unknown
USING (SELECT bin_id, SUM(qty) AS qty FROM tally GROUP BY 1) s
ON NVL(t.bin_id, 0) = NVL(s.bin_id, 0)
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: texts that are compared as numbers
CREATE TABLE bin (bin_id INT, qty INT, seen_at TIMESTAMP);
CREATE TABLE tally (bin_id VARCHAR PRIMARY KEY, qty INT);
MERGE INTO bin t  -- source_key: unknown
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the target ignores case
CREATE TABLE bin (bin_id VARCHAR COLLATE 'en-ci', qty INT);
CREATE TABLE tally (bin_id VARCHAR PRIMARY KEY, qty INT);
MERGE INTO bin t  -- source_key: unknown
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: ON ignores case
MERGE INTO bin t  -- source_key: unknown
USING (SELECT bin_id, SUM(qty) AS qty FROM tally GROUP BY 1) s
ON t.bin_id COLLATE 'en-ci' = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a function that may be volatile
MERGE INTO bin t  -- source_key: unknown
USING (SELECT slot_of(bin_id) AS bin_id, qty FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY slot_of(bin_id) ORDER BY qty) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a placeholder in the partition
MERGE INTO bin t  -- source_key: unknown
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id, {{ more }} ORDER BY qty) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: Trino counts the rows that no guard lets through
-- mergelint: dialect trino
MERGE INTO bin t  -- source_key: unknown
USING (SELECT *, ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) AS n FROM tally) s
ON t.bin_id = s.bin_id
WHEN MATCHED AND s.n = 1 THEN UPDATE SET qty = s.qty;

-- case: a hash of the grain
MERGE INTO bin t  -- source_key: unknown
USING (SELECT MD5(site || '-' || slot) AS bin_id, SUM(qty) AS qty FROM tally GROUP BY site, slot) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: columns beside a hash key
MERGE INTO bin t  -- source_key: unknown
USING (SELECT DISTINCT bin_hk AS bin_id, bin_hk, qty FROM tally) s
ON t.bin_hk = s.bin_hk
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a name beside its id
MERGE INTO bin t  -- source_key: unknown
USING (SELECT bin_id, bin_name, SUM(qty) AS qty FROM tally GROUP BY 1, 2) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a column of a table that is looked up
MERGE INTO bin t  -- source_key: unknown
USING (SELECT y.bin_id, r.aisle, SUM(y.qty) AS qty FROM tally y JOIN rack r ON r.bin_id = y.bin_id GROUP BY 1, 2) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a wide DISTINCT
MERGE INTO bin t  -- source_key: unknown
USING (SELECT DISTINCT bin_id, qty, aisle, width, height, depth FROM tally) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: DISTINCT *
MERGE INTO bin t  -- source_key: unknown
USING (SELECT DISTINCT * FROM tally) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the key is an aggregate
MERGE INTO bin t  -- source_key: unknown
USING (SELECT site, slot, MAX(bin_id) AS bin_id, SUM(qty) AS qty FROM tally GROUP BY 1, 2) s
ON t.bin_id = s.bin_id AND t.site = s.site
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: an identity column says nothing of the grain
CREATE TABLE tally (tally_id INT IDENTITY PRIMARY KEY, bin_id INT, qty INT);
MERGE INTO bin t  -- source_key: unknown
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a lookup by a natural key
CREATE TABLE unit (unit_id INT PRIMARY KEY, symbol VARCHAR, factor INT);
MERGE INTO bin t  -- source_key: unknown
USING (SELECT y.bin_id, u.factor AS qty FROM tally y JOIN unit u ON u.symbol = y.symbol) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the current version of a dimension
CREATE TABLE rack (bin_id INT, since DATE, is_live BOOLEAN, qty INT, PRIMARY KEY (bin_id, since));
MERGE INTO bin t  -- source_key: unknown
USING (SELECT y.bin_id, r.qty FROM tally y JOIN rack r ON r.bin_id = y.bin_id AND r.is_live) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the version of a day
CREATE TABLE rack (bin_id INT, since DATE, until DATE, qty INT, PRIMARY KEY (bin_id, since));
MERGE INTO bin t  -- source_key: unknown
USING (SELECT y.bin_id, r.qty FROM tally y JOIN rack r ON r.bin_id = y.bin_id AND y.day BETWEEN r.since AND r.until) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the newest batch
MERGE INTO bin t  -- source_key: unknown
USING (SELECT * FROM tally WHERE seen_at = (SELECT MAX(seen_at) FROM tally)) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the newest batch of each site
MERGE INTO bin t  -- source_key: unknown
USING (SELECT * FROM tally QUALIFY DENSE_RANK() OVER (PARTITION BY site ORDER BY seen_at DESC) = 1) s
ON t.bin_id = s.bin_id AND t.site = s.site
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the key is in the element
MERGE INTO bin t  -- source_key: unknown
USING (SELECT g.value:id::INT AS bin_id, g.value:qty AS qty FROM pallet p,
  LATERAL FLATTEN(INPUT => p.layers) f, LATERAL FLATTEN(INPUT => f.value) g) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: one kind of element
MERGE INTO bin t  -- source_key: unknown
USING (SELECT p.bin_id, f.value:qty AS qty FROM pallet p, LATERAL FLATTEN(INPUT => p.loads) f WHERE f.value:kind = 'net') s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a union with a row for the unknown member
MERGE INTO bin t  -- source_key: unknown
USING (SELECT bin_id, qty FROM tally UNION ALL SELECT -1, 0) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: two parts of one table
MERGE INTO bin t  -- source_key: unknown
USING (SELECT bin_id, qty FROM tally WHERE qty > 0 UNION ALL SELECT bin_id, 0 FROM tally WHERE qty <= 0) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: two parts of one table that do not overlap
CREATE TABLE tally (bin_id INT NOT NULL PRIMARY KEY, qty INT, aisle INT);
MERGE INTO bin t  -- source_key: unknown
USING (SELECT bin_id, qty FROM tally WHERE qty > 1 UNION ALL SELECT bin_id, 0 FROM tally WHERE qty <= 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the executor shows that the extra grain has one value
CREATE TABLE tally (bin_id INT, shift INT, qty INT, seen_at TIMESTAMP);
MERGE INTO bin t  -- source_key: unknown
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally WHERE shift > 1 AND shift < 3 GROUP BY 1, 2) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the weekday beside its date
MERGE INTO bin t  -- source_key: unknown
USING (SELECT bin_id, count_date, is_weekday, SUM(qty) AS qty FROM tally GROUP BY 1, 2, 3) s
ON t.bin_id = s.bin_id AND t.count_date = s.count_date
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: an id beside the partition may tell the rows apart
MERGE INTO bin t  -- source_key: unknown
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id, shift ORDER BY seen_at) = 1) s
ON t.bin_id = s.bin_id AND t.tally_id = s.tally_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a cross join to a control table
MERGE INTO bin t  -- source_key: unknown
USING (SELECT y.bin_id, y.qty FROM tally y CROSS JOIN (SELECT DISTINCT run_id FROM control) c) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: Snowflake lets two rows delete one
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN DELETE;

-- case: Databricks lets two rows delete one, if there is no guard
-- mergelint: dialect databricks
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN DELETE;

-- case: an update pair is another rule's
CREATE TABLE tally (bin_id INT NOT NULL PRIMARY KEY, qty INT, aisle INT);
CREATE STREAM changes ON TABLE tally;
MERGE INTO bin t  -- source_key: evidence
USING changes s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: an OR that bypasses the key is another rule's
MERGE INTO bin t  -- source_key: unknown
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s
ON t.bin_id = s.bin_id AND t.qty = 0 OR t.qty IS NULL
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the script's rows are distinct
CREATE TABLE tally (bin_id INT, shift INT, qty INT, seen_at TIMESTAMP);
CREATE TABLE bin (bin_id INT, qty INT, seen_at TIMESTAMP);
INSERT INTO bin (bin_id) VALUES (4);
INSERT INTO tally (bin_id, qty) VALUES (4, 1), (5, 2);
MERGE INTO bin t  -- source_key: unknown
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the script's duplicates are gone by then
CREATE TABLE tally (bin_id INT, shift INT, qty INT, seen_at TIMESTAMP);
CREATE TABLE bin (bin_id INT, qty INT, seen_at TIMESTAMP);
INSERT INTO bin (bin_id) VALUES (4);
INSERT INTO tally (bin_id, qty) VALUES (4, 1), (4, 2);
DELETE FROM tally WHERE qty = 2;
MERGE INTO bin t  -- source_key: unknown
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a negative scale rounds keys together
MERGE INTO bin t  -- source_key: unknown
USING (SELECT CAST(k AS NUMBER(12, -1)) AS bin_id FROM (SELECT DISTINCT bin_id::NUMBER(9, 0) AS k FROM tally)) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = 0;

-- case: a VARCHAR without a length is cut to 30 characters
-- mergelint: dialect tsql
CREATE TABLE tally (code VARCHAR(80) PRIMARY KEY, qty INT);
MERGE INTO bin t  -- source_key: unknown
USING (SELECT CAST(code AS VARCHAR) AS code, qty FROM tally) s
ON t.code = s.code
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a code page folds characters together
-- mergelint: dialect tsql
CREATE TABLE tally (code NVARCHAR(80) PRIMARY KEY, qty INT);
MERGE INTO bin t  -- source_key: unknown
USING (SELECT CAST(code AS VARCHAR(80)) AS code, qty FROM tally) s
ON t.code = s.code
WHEN MATCHED THEN UPDATE SET qty = s.qty;
