-- case: the changed row matches
MERGE INTO rate t USING quote s ON t.size = s.size AND t.is_current
WHEN MATCHED AND t.cents <> s.cents THEN UPDATE SET valid_to = s.since, is_current = FALSE -- expect: witness no-fix
WHEN NOT MATCHED THEN INSERT (size, cents, valid_from, is_current) VALUES (s.size, s.cents, s.since, TRUE);

-- case: every match is closed, and the INSERT before only fills the table
INSERT INTO rate (size, cents) VALUES (1, 500);
MERGE INTO rate t USING quote s ON t.size = s.size AND t.valid_to IS NULL
WHEN MATCHED THEN UPDATE SET valid_to = CURRENT_DATE -- expect: witness
WHEN NOT MATCHED THEN INSERT (size, cents) VALUES (s.size, s.cents);

-- case: a later INSERT
MERGE INTO rate t USING quote s ON t.size = s.size AND t.is_current WHEN MATCHED AND t.cents <> s.cents THEN UPDATE SET valid_to = s.since, is_current = FALSE
WHEN NOT MATCHED THEN INSERT (size, cents, valid_from, is_current) VALUES (s.size, s.cents, s.since, TRUE);
INSERT INTO rate (size, cents, valid_from, is_current)
SELECT size, cents, since, TRUE FROM quote WHERE size NOT IN (SELECT size FROM rate WHERE is_current);

-- case: a staged second row
MERGE INTO rate t USING staged s ON t.size = s.k AND t.is_current
WHEN MATCHED AND t.cents <> s.cents THEN UPDATE SET valid_to = s.since, is_current = FALSE
WHEN NOT MATCHED THEN INSERT (size, cents, valid_from, is_current) VALUES (s.size, s.cents, s.since, TRUE);

-- case: the source marks which row is which
MERGE INTO rate t USING quote s ON t.size = s.size AND t.is_current AND s.step = 'close'
WHEN MATCHED THEN UPDATE SET valid_to = s.since, is_current = FALSE
WHEN NOT MATCHED THEN INSERT (size, cents, valid_from, is_current) VALUES (s.size, s.cents, s.since, TRUE);

-- case: it closes what was deleted
MERGE INTO rate t USING quote s ON t.size = s.size AND t.is_current WHEN MATCHED AND s.op = 'D' THEN UPDATE SET valid_to = s.since, is_current = FALSE
WHEN NOT MATCHED THEN INSERT (size, cents, valid_from, is_current) VALUES (s.size, s.cents, s.since, TRUE);

-- case: one step of a load
MERGE INTO rate t USING quote s ON t.size = s.size AND t.is_current WHEN MATCHED AND t.cents <> s.cents THEN UPDATE SET valid_to = s.since, is_current = FALSE;

-- case: the closed rows are returned
-- mergelint: dialect tsql
MERGE INTO rate t USING quote s ON t.size = s.size AND t.is_current = 1
WHEN MATCHED AND t.cents <> s.cents THEN UPDATE SET valid_to = s.since, is_current = 0
WHEN NOT MATCHED THEN INSERT (size, cents, is_current) VALUES (s.size, s.cents, 1)
OUTPUT $action, s.size, s.cents INTO @closed;

-- case: only a flag, and a change test with DECODE
-- mergelint: dialect oracle
MERGE INTO rate t USING quote s ON (t.size = s.size)
WHEN MATCHED THEN UPDATE SET t.active = 'N' WHERE t.active = 'Y' AND DECODE(t.cents, s.cents, 0, 1) = 1 -- expect: witness
WHEN NOT MATCHED THEN INSERT (size, cents, active) VALUES (s.size, s.cents, 'Y');
