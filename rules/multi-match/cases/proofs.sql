-- case: grouped by the key
MERGE INTO bin t  -- source_key: proven
USING (SELECT bin_id, SUM(qty) AS qty FROM tally GROUP BY 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the rest of the grain is pinned
MERGE INTO bin t  -- source_key: proven
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally WHERE shift = :shift GROUP BY 1, 2) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the rest of the grain is pinned in ON
MERGE INTO bin t  -- source_key: proven
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s
ON t.bin_id = s.bin_id AND s.shift = 2
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the rest of the grain is pinned by the guard
MERGE INTO bin t  -- source_key: proven
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s
ON t.bin_id = s.bin_id
WHEN MATCHED AND s.shift = 2 THEN UPDATE SET qty = s.qty;

-- case: the rest of the grain is computed from the key
MERGE INTO bin t  -- source_key: proven
USING (SELECT bin_id, bin_id % 10 AS aisle, SUM(qty) AS qty FROM tally GROUP BY 1, 2) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the rest of the grain follows from a key
-- mergelint: dialect postgres
CREATE TABLE tally (bin_id INT NOT NULL PRIMARY KEY, qty INT, aisle INT);
MERGE INTO bin t  -- source_key: proven
USING (SELECT r.bin_id, r.aisle, SUM(y.qty) AS qty FROM tally r JOIN pick y ON y.bin_id = r.bin_id GROUP BY 1, 2) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: QUALIFY
MERGE INTO bin t  -- source_key: proven
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the number is filtered two CTEs later
MERGE INTO bin t  -- source_key: proven
USING (WITH a AS (SELECT *, ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) AS n FROM tally), b AS (SELECT bin_id AS k, qty, n FROM a)
  SELECT k AS bin_id, qty FROM b WHERE n < 2) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the number becomes a flag
MERGE INTO bin t  -- source_key: proven
USING (WITH a AS (SELECT *, IFF(ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) = 1, 'y', 'n') AS newest FROM tally) SELECT * FROM a WHERE newest = 'y') s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the number is filtered by every guard
MERGE INTO bin t  -- source_key: proven
USING (SELECT *, ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) AS n FROM tally) s
ON t.bin_id = s.bin_id
WHEN MATCHED AND s.n = 1 AND s.qty = 0 THEN DELETE
WHEN MATCHED AND s.n = 1 THEN UPDATE SET qty = s.qty;

-- case: the number is a part of the key
MERGE INTO bin t  -- source_key: proven
USING (SELECT *, ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) AS n FROM tally) s
ON t.bin_id = s.bin_id AND t.n = s.n
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: DISTINCT ON
-- mergelint: dialect postgres
MERGE INTO bin t  -- source_key: proven
USING (SELECT DISTINCT ON (bin_id) bin_id, qty FROM tally ORDER BY bin_id, seen_at DESC) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: partitioned by the expression that ON compares
MERGE INTO bin t  -- source_key: proven
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY NVL(bin_id, 0) ORDER BY seen_at) = 1) s
ON NVL(t.bin_id, 0) = NVL(s.bin_id, 0)
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: unqualified names over a join without DDL
MERGE INTO bin t  -- source_key: proven
USING (SELECT bin_id, qty FROM tally y JOIN rack r ON r.slot = y.slot QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: DISTINCT over a window of the key
MERGE INTO bin t  -- source_key: proven
USING (SELECT DISTINCT bin_id, SUM(qty) OVER (PARTITION BY bin_id) AS qty FROM tally) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: RANK over a total order
CREATE TABLE tally (bin_id INT NOT NULL, shift INT NOT NULL, qty INT, PRIMARY KEY (bin_id, shift));
MERGE INTO bin t  -- source_key: declared
USING (SELECT * FROM tally QUALIFY RANK() OVER (PARTITION BY bin_id ORDER BY shift DESC) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a join back to the MAX of the rest of the key
-- mergelint: dialect postgres
CREATE TABLE tally (bin_id INT NOT NULL, shift INT NOT NULL, qty INT, PRIMARY KEY (bin_id, shift));
MERGE INTO bin t  -- source_key: proven
USING (SELECT y.* FROM tally y JOIN (SELECT bin_id, MAX(shift) AS last FROM tally GROUP BY bin_id) m
  ON m.bin_id = y.bin_id AND m.last = y.shift) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a table made earlier
CREATE TEMPORARY TABLE fresh AS SELECT bin_id, SUM(qty) AS qty FROM tally GROUP BY bin_id;
MERGE INTO bin t  -- source_key: proven
USING fresh s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a left join to one row for each key
MERGE INTO bin t  -- source_key: proven
USING (SELECT a.bin_id, b.qty FROM (SELECT DISTINCT bin_id FROM rack) a
  LEFT JOIN (SELECT bin_id, SUM(qty) AS qty FROM tally GROUP BY 1) b ON b.bin_id = a.bin_id) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a full join on the key
MERGE INTO bin t  -- source_key: proven
USING (SELECT COALESCE(a.bin_id, b.bin_id) AS bin_id, b.qty FROM (SELECT DISTINCT bin_id FROM rack) a
  FULL JOIN (SELECT bin_id, SUM(qty) AS qty FROM tally GROUP BY 1) b ON b.bin_id = a.bin_id) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: one row of variables
MERGE INTO bin t  -- source_key: proven
USING (SELECT :bin AS bin_id, :qty AS qty) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: LIMIT 1
MERGE INTO bin t  -- source_key: proven
USING (SELECT * FROM tally ORDER BY seen_at DESC LIMIT 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: an aggregate of everything
MERGE INTO bin t  -- source_key: proven
USING (SELECT MAX(bin_id) AS bin_id, SUM(qty) AS qty FROM tally) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: literal rows that differ
MERGE INTO bin t  -- source_key: proven
USING (SELECT 1 AS bin_id, 5 AS qty UNION ALL SELECT 2, 5 UNION ALL SELECT 3, 6) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: branches that a constant tells apart
MERGE INTO bin t  -- source_key: proven
USING (SELECT bin_id, SUM(qty) AS qty, 'n' AS side FROM north GROUP BY 1
  UNION ALL SELECT bin_id, SUM(qty), 's' FROM south GROUP BY 1) s
ON t.bin_id = s.bin_id AND t.side = s.side
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a staged row with a NULL key
CREATE TABLE tally (bin_id INT NOT NULL PRIMARY KEY, qty INT, aisle INT);
MERGE INTO bin t  -- source_key: declared
USING (SELECT bin_id, qty FROM tally UNION ALL SELECT NULL, y.qty FROM tally y JOIN bin b ON b.bin_id = y.bin_id) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: a branch leaves out the other's keys
-- mergelint: dialect postgres
CREATE TABLE tally (bin_id INT NOT NULL PRIMARY KEY, qty INT, aisle INT);
CREATE TABLE rack (bin_id INT PRIMARY KEY);
MERGE INTO bin t  -- source_key: proven
USING (SELECT bin_id, qty FROM tally UNION ALL
  SELECT r.bin_id, 0 FROM rack r WHERE NOT EXISTS (SELECT 1 FROM tally y WHERE y.bin_id = r.bin_id)) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: FLATTEN with its position in the key
-- mergelint: unique tally(bin_id)
MERGE INTO bin t  -- source_key: declared
USING (SELECT y.bin_id, f.index AS slot, f.value AS qty FROM tally y, LATERAL FLATTEN(INPUT => y.loads) f) s
ON t.bin_id = s.bin_id AND t.slot = s.slot
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the inserted rows of a stream
CREATE TABLE tally (bin_id INT NOT NULL PRIMARY KEY, qty INT, aisle INT);
CREATE STREAM changes ON TABLE tally;
MERGE INTO bin t  -- source_key: declared
USING (SELECT * FROM changes WHERE METADATA$ACTION = 'INSERT') s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a widening cast
-- mergelint: dialect postgres
CREATE TABLE tally (bin_id INT NOT NULL PRIMARY KEY, qty INT, aisle INT);
MERGE INTO bin t  -- source_key: proven
USING (SELECT bin_id::VARCHAR AS bin_id, qty FROM tally) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a unique column whose NULLs cannot match
-- mergelint: dialect postgres
CREATE TABLE tally (bin_id INT UNIQUE, qty INT);
MERGE INTO bin t  -- source_key: proven
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: ON FALSE
MERGE INTO bin t  -- source_key: proven
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s
ON FALSE
WHEN MATCHED THEN UPDATE SET qty = s.qty
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: MAX and N hold every text
-- mergelint: dialect tsql
CREATE TABLE tally (code VARCHAR(80) PRIMARY KEY, qty INT);
CREATE TABLE bin (code NVARCHAR(MAX), qty INT);
MERGE INTO bin t  -- source_key: proven
USING (SELECT CAST(CAST(code AS VARCHAR(MAX)) AS NVARCHAR(MAX)) AS code, qty FROM tally) s
ON t.code = s.code
WHEN MATCHED THEN UPDATE SET qty = s.qty;
