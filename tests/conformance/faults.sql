-- Faulty MERGEs whose witnesses are replayed. Each is checked in every dialect that it names, or else in all three.

-- fault: multi-match
MERGE INTO hive t USING (SELECT hive_no, keeper, SUM(jars) AS jars FROM harvest GROUP BY hive_no, keeper) s
ON t.hive_no = s.hive_no WHEN MATCHED THEN UPDATE SET jars = s.jars;

-- fault: multi-match
MERGE INTO hive t
USING (SELECT * FROM (SELECT h.*, RANK() OVER (PARTITION BY hive_no ORDER BY taken_at DESC) AS r FROM harvest h) x WHERE r = 1) s
ON t.hive_no = s.hive_no WHEN MATCHED THEN UPDATE SET jars = s.jars;

-- fault: multi-match
CREATE TABLE hive (hive_no INTEGER NOT NULL, jars INTEGER);
CREATE TABLE harvest (hive_no INTEGER NOT NULL, season VARCHAR(9) NOT NULL, jars INTEGER);
CREATE VIEW seasons AS SELECT DISTINCT hive_no, season FROM harvest;
MERGE INTO hive t USING seasons s ON t.hive_no = s.hive_no
WHEN MATCHED AND s.season = 'spring' THEN UPDATE SET jars = 1
WHEN MATCHED THEN UPDATE SET jars = 2;

-- fault: multi-match
MERGE INTO apiary.hive t USING (SELECT hive_no, jars FROM north.harvest UNION ALL SELECT hive_no, jars FROM south.harvest) s
ON t.hive_no = s.hive_no WHEN MATCHED AND s.jars > 10 THEN UPDATE SET jars = t.jars + s.jars;

-- fault: duplicate-insert
MERGE INTO hive t USING (SELECT hive_no, keeper FROM harvest GROUP BY hive_no, keeper) s
ON t.hive_no = s.hive_no WHEN NOT MATCHED THEN INSERT (hive_no) VALUES (s.hive_no);

-- fault: target-fanout
-- mergelint: unique frame(hive_no, slot)
MERGE INTO frame t USING (SELECT hive_no, MAX(jars) AS jars FROM harvest GROUP BY hive_no) s
ON t.hive_no = s.hive_no WHEN MATCHED THEN UPDATE SET jars = s.jars;

-- fault: dedupe-drops-keys
MERGE INTO hive t
USING (SELECT * FROM (SELECT hive_no, jars, ROW_NUMBER() OVER (PARTITION BY keeper ORDER BY taken_at) AS n FROM harvest) x WHERE n = 1) s
ON t.hive_no = s.hive_no WHEN NOT MATCHED THEN INSERT (hive_no, jars) VALUES (s.hive_no, s.jars);

-- fault: arbitrary-winner
MERGE INTO hive t
USING (SELECT * FROM (SELECT hive_no, jars, ROW_NUMBER() OVER (PARTITION BY hive_no ORDER BY hive_no) AS n FROM harvest) x WHERE n = 1) s
ON t.hive_no = s.hive_no WHEN MATCHED THEN UPDATE SET jars = s.jars;

-- fault: stale-overwrite
MERGE INTO hive t
USING (SELECT * FROM (SELECT h.*, ROW_NUMBER() OVER (PARTITION BY hive_no ORDER BY taken_at DESC) AS n FROM harvest h) x WHERE n = 1) s
ON t.hive_no = s.hive_no WHEN MATCHED THEN UPDATE SET jars = s.jars, taken_at = s.taken_at;

-- fault: lossy-key
CREATE TABLE frame (row_code VARCHAR(8) NOT NULL, slot VARCHAR(8) NOT NULL, jars INTEGER);
CREATE TABLE weighing (row_code VARCHAR(8) NOT NULL, slot VARCHAR(8) NOT NULL, jars INTEGER);
MERGE INTO frame t USING weighing s ON t.row_code || t.slot = s.row_code || s.slot
WHEN MATCHED THEN UPDATE SET jars = s.jars;

-- fault: key-bypassed
MERGE INTO hive t USING harvest s ON t.hive_no = s.hive_no AND s.kind = 'honey' OR s.kind = 'wax'
WHEN MATCHED THEN UPDATE SET jars = s.jars;

-- fault: nullable-key
CREATE TABLE frame (hive_no INTEGER NOT NULL, slot INTEGER, jars INTEGER);
CREATE TABLE weighing (hive_no INTEGER NOT NULL, slot INTEGER, jars INTEGER);
MERGE INTO frame t USING weighing s ON t.hive_no = s.hive_no AND t.slot = s.slot
WHEN NOT MATCHED THEN INSERT (hive_no, slot, jars) VALUES (s.hive_no, s.slot, s.jars);

-- fault: filter-in-on
MERGE INTO hive t USING harvest s ON t.hive_no = s.hive_no AND t.built_on >= DATE '2025-04-01'
WHEN MATCHED THEN UPDATE SET jars = s.jars
WHEN NOT MATCHED THEN INSERT (hive_no, built_on, jars) VALUES (s.hive_no, s.built_on, s.jars);

-- fault: insert-misses-key
MERGE INTO hive t USING harvest s ON t.hive_no = s.hive_no WHEN NOT MATCHED THEN INSERT (jars) VALUES (s.jars);

-- fault: unbounded-delete postgres duckdb
MERGE INTO frame t USING (SELECT hive_no, slot FROM weighing WHERE hive_no = 4) s ON t.hive_no = s.hive_no AND t.slot = s.slot
WHEN NOT MATCHED BY SOURCE THEN DELETE;

-- fault: overwrite-window-mismatch postgres duckdb
MERGE INTO daily t USING (SELECT seen_on, jars FROM harvest) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.seen_on = DATE '2025-06-01' THEN DELETE
WHEN NOT MATCHED THEN INSERT (seen_on, jars) VALUES (s.seen_on, s.jars);

-- fault: delete-event-inserted
MERGE INTO hive t USING hive_event s ON t.hive_no = s.hive_no
WHEN MATCHED AND s.op = 'D' THEN DELETE
WHEN NOT MATCHED THEN INSERT (hive_no, jars) VALUES (s.hive_no, s.jars);

-- fault: null-blind-change-test
CREATE TABLE hive (hive_no INTEGER NOT NULL, keeper VARCHAR(20));
CREATE TABLE handover (hive_no INTEGER NOT NULL, keeper VARCHAR(20));
MERGE INTO hive t USING handover s ON t.hive_no = s.hive_no
WHEN MATCHED AND t.keeper <> s.keeper THEN UPDATE SET keeper = s.keeper;

-- fault: history-rewritten
CREATE TABLE keeping (hive_no INTEGER NOT NULL, keeper VARCHAR(20) NOT NULL, valid_from DATE, valid_to DATE, is_current BOOLEAN);
CREATE TABLE handover (hive_no INTEGER NOT NULL, keeper VARCHAR(20) NOT NULL, valid_from DATE NOT NULL);
MERGE INTO keeping t USING handover s ON t.hive_no = s.hive_no
WHEN MATCHED AND t.keeper <> s.keeper THEN UPDATE SET valid_to = s.valid_from, is_current = FALSE
WHEN NOT MATCHED THEN INSERT VALUES (s.hive_no, s.keeper, s.valid_from, NULL, TRUE);

-- fault: swapped-columns
MERGE INTO hive t USING harvest s ON t.hive_no = s.hive_no
WHEN NOT MATCHED THEN INSERT (hive_no, queen, keeper) VALUES (s.hive_no, s.keeper, s.queen);

-- fault: missing-pruning-column trino duckdb
-- mergelint: cluster hive(built_on)
MERGE INTO hive t USING harvest s ON t.hive_no = s.hive_no
WHEN NOT MATCHED THEN INSERT (hive_no, built_on) VALUES (s.hive_no, s.built_on);
