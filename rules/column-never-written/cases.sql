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

-- case: without DDL, the one aggregate of a long list that is not stored
MERGE INTO bin t
USING (SELECT id, a, b, c, d, e, f, g, SUM(qty) AS qty, COUNT(*) AS picks FROM pick GROUP BY ALL) s -- expect: warning witness "picks" "10 columns"
ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, a, b, c, d, e, f, g, qty) VALUES (s.id, s.a, s.b, s.c, s.d, s.e, s.f, s.g, s.qty);

-- case: a guard reads that aggregate
MERGE INTO bin t
USING (SELECT id, a, b, c, d, e, f, g, SUM(qty) AS qty, COUNT(*) AS picks FROM pick GROUP BY ALL) s
ON t.id = s.id
WHEN NOT MATCHED AND s.picks > 1 THEN INSERT (id, a, b, c, d, e, f, g, qty) VALUES (s.id, s.a, s.b, s.c, s.d, s.e, s.f, s.g, s.qty);

-- case: the source itself uses that aggregate
MERGE INTO bin t
USING (SELECT id, a, b, c, d, e, f, g, SUM(qty) AS qty, COUNT(*) AS picks FROM pick GROUP BY ALL HAVING picks > 4) s
ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, a, b, c, d, e, f, g, qty) VALUES (s.id, s.a, s.b, s.c, s.d, s.e, s.f, s.g, s.qty);
