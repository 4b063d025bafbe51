-- case: turned off for the session
ALTER SESSION SET ERROR_ON_NONDETERMINISTIC_MERGE = FALSE;
MERGE INTO bin t  -- expect: warning witness "either row" "turned off here"
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: an unenforced key is no proof
CREATE TABLE tally (bin_id INT NOT NULL PRIMARY KEY, qty INT, aisle INT);
ALTER SESSION SET ERROR_ON_NONDETERMINISTIC_MERGE = FALSE;
MERGE INTO bin t  -- expect: witness
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: turned off for a task
CREATE TASK restock ERROR_ON_NONDETERMINISTIC_MERGE = FALSE AS
MERGE INTO bin t  -- expect: warning
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: left on
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: turned on again
ALTER SESSION SET ERROR_ON_NONDETERMINISTIC_MERGE = FALSE;
ALTER SESSION SET ERROR_ON_NONDETERMINISTIC_MERGE = TRUE;
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: unset again
ALTER SESSION SET ERROR_ON_NONDETERMINISTIC_MERGE = FALSE;
ALTER SESSION UNSET ERROR_ON_NONDETERMINISTIC_MERGE;
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the source is proven unique
ALTER SESSION SET ERROR_ON_NONDETERMINISTIC_MERGE = FALSE;
MERGE INTO bin t
USING (SELECT * FROM tally QUALIFY ROW_NUMBER() OVER (PARTITION BY bin_id ORDER BY seen_at DESC) = 1) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the source is declared unique
-- mergelint: unique tally(bin_id)
ALTER SESSION SET ERROR_ON_NONDETERMINISTIC_MERGE = FALSE;
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: nothing is updated
ALTER SESSION SET ERROR_ON_NONDETERMINISTIC_MERGE = FALSE;
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: turned off afterwards
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;
ALTER SESSION SET ERROR_ON_NONDETERMINISTIC_MERGE = FALSE;
