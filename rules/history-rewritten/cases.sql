-- case: a flag and an end
-- fixed: AND t.is_current = TRUE THEN
MERGE INTO rate t USING quote s ON t.size = s.size
WHEN MATCHED AND t.cents <> s.cents THEN UPDATE SET valid_to = s.since, is_current = FALSE -- expect: witness unsafe
WHEN NOT MATCHED THEN INSERT (size, cents, valid_from, is_current) VALUES (s.size, s.cents, s.since, TRUE);

-- case: only an end, and a staged source
-- fixed: AND t.end_date IS NULL THEN
MERGE INTO rate t USING staged s ON t.size = s.merge_key
WHEN MATCHED AND t.cents <> s.cents THEN UPDATE SET end_date = CURRENT_DATE -- expect: witness unsafe
WHEN NOT MATCHED THEN INSERT (size, cents, start_date, end_date) VALUES (s.size, s.cents, CURRENT_DATE, NULL);

-- case: it only closes
-- mergelint: dialect tsql
-- fixed: t.CurrentFlag <> 'N'
MERGE INTO rate t USING quote s ON t.size = s.size
WHEN MATCHED THEN UPDATE SET CurrentFlag = 'N', ExpiryDate = GETDATE(); -- expect: witness unsafe

-- case: limited in ON
MERGE INTO rate t USING quote s ON t.size = s.size AND t.is_current WHEN MATCHED AND t.cents <> s.cents THEN UPDATE SET valid_to = s.since, is_current = FALSE
WHEN NOT MATCHED THEN INSERT (size, cents, valid_from, is_current) VALUES (s.size, s.cents, s.since, TRUE);

-- case: limited in the clause
MERGE INTO rate t USING quote s ON t.size = s.size WHEN MATCHED AND t.valid_to IS NULL THEN UPDATE SET valid_to = s.since, is_current = FALSE
WHEN NOT MATCHED THEN INSERT (size, cents, valid_from, is_current) VALUES (s.size, s.cents, s.since, TRUE);

-- case: ON names the version
MERGE INTO rate t USING quote s ON t.size = s.size AND t.valid_from = s.was_since
WHEN MATCHED THEN UPDATE SET valid_to = s.since, is_current = FALSE;

-- case: the source looks the version up
MERGE INTO rate t
USING (SELECT r.rate_sk, q.since FROM quote q JOIN rate r ON r.size = q.size AND r.is_current) s ON t.rate_sk = s.rate_sk
WHEN MATCHED THEN UPDATE SET valid_to = s.since, is_current = FALSE;

-- case: one row for each key
CREATE TABLE rate (size INT PRIMARY KEY, valid_to DATE, is_current BOOLEAN);
MERGE INTO rate t USING quote s ON t.size = s.size WHEN MATCHED THEN UPDATE SET valid_to = s.since, is_current = FALSE;

-- case: only the flag
MERGE INTO rate t USING quote s ON t.size = s.size WHEN MATCHED THEN UPDATE SET is_current = FALSE;

-- case: an end date that is an attribute
MERGE INTO rate t USING quote s ON t.size = s.size WHEN MATCHED AND t.end_date <> s.end_date THEN UPDATE SET end_date = s.end_date
WHEN NOT MATCHED THEN INSERT (size, end_date) VALUES (s.size, s.end_date);

-- case: a soft delete
MERGE INTO rate t USING quote s ON t.size = s.size
WHEN MATCHED AND s.op = 'D' THEN UPDATE SET active = FALSE, valid_to = CURRENT_DATE
WHEN MATCHED THEN UPDATE SET cents = s.cents;

-- case: the names tell nothing
MERGE INTO rate t USING quote s ON t.size = s.size
WHEN MATCHED AND t.cents <> s.cents THEN UPDATE SET bis = CURRENT_DATE, gilt = 0 -- expect: witness unsafe
WHEN NOT MATCHED THEN INSERT (size, cents, von, gilt) VALUES (s.size, s.cents, CURRENT_DATE, 1);

-- case: the same, limited
MERGE INTO rate t USING quote s ON t.size = s.size AND t.bis IS NULL
WHEN MATCHED AND t.cents <> s.cents THEN UPDATE SET bis = CURRENT_DATE, gilt = 0
WHEN NOT MATCHED THEN INSERT (size, cents, von, gilt) VALUES (s.size, s.cents, CURRENT_DATE, 1);

-- case: only an audit time is rewritten
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id
WHEN MATCHED AND t.qty <> s.qty THEN UPDATE SET is_current = FALSE, updated_at = CURRENT_TIMESTAMP  -- expect: info
WHEN NOT MATCHED THEN INSERT (bin_id, qty, is_current) VALUES (s.bin_id, s.qty, TRUE);

-- case: ON compares a marker that the closing changes
MERGE INTO jar t USING jar_change s ON t.jar_id = s.jar_id AND t.phase = s.phase
WHEN MATCHED THEN UPDATE SET is_current = FALSE, valid_to = CURRENT_DATE, phase = 'gone';

-- case: an UPDATE with a join
-- mergelint: dialect postgres
UPDATE keeper_history t SET valid_to = CURRENT_TIMESTAMP -- expect: warning witness no-fix
FROM signup s WHERE t.id = s.id AND t.phone IS DISTINCT FROM s.phone;

-- case: a redaction of all versions
-- mergelint: dialect postgres
UPDATE address_history t SET is_current = FALSE, street = '', town = '', postcode = '', phone = ''
FROM erasure s WHERE t.keeper_id = s.keeper_id;

-- case: the source picks the rows, and gives their own ids
-- mergelint: dialect postgres
UPDATE "tariff" t SET valid_to = s.next_from
FROM (SELECT tariff_id, LEAD(valid_from) OVER (PARTITION BY town ORDER BY valid_from) AS next_from
      FROM tariff WHERE valid_to IS NULL) s
WHERE t.tariff_id = s.tariff_id;
