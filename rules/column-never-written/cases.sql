-- case: it is computed and dropped
CREATE TABLE bin (bin_id INT, qty INT, picks INT);
MERGE INTO bin t
USING (SELECT bin_id, SUM(qty) AS qty, COUNT(*) AS picks FROM pick GROUP BY bin_id) s  -- expect: info "computes picks"
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: it is stored
CREATE TABLE bin (bin_id INT, qty INT, picks INT);
MERGE INTO bin t
USING (SELECT bin_id, SUM(qty) AS qty, COUNT(*) AS picks FROM pick GROUP BY bin_id) s
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, qty, picks) VALUES (s.bin_id, s.qty, s.picks);

-- case: a guard reads it
CREATE TABLE bin (bin_id INT, qty INT, picks INT);
MERGE INTO bin t
USING (SELECT bin_id, SUM(qty) AS qty, COUNT(*) AS picks FROM pick GROUP BY bin_id) s
ON t.bin_id = s.bin_id
WHEN NOT MATCHED AND s.picks > 1 THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: the target has a default
CREATE TABLE bin (bin_id INT, qty INT, picks INT DEFAULT 0);
MERGE INTO bin t
USING (SELECT bin_id, SUM(qty) AS qty, COUNT(*) AS picks FROM pick GROUP BY bin_id) s
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: the target has no DDL
MERGE INTO bin t
USING (SELECT bin_id, SUM(qty) AS qty, COUNT(*) AS picks FROM pick GROUP BY bin_id) s
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: it is only passed on
CREATE TABLE bin (bin_id INT, qty INT, picks INT);
MERGE INTO bin t USING (SELECT bin_id, qty, picks FROM tally) s ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);
