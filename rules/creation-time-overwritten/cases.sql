-- case: both stamps
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET frames = s.frames, updated_at = CURRENT_TIMESTAMP,
  created_at = CURRENT_TIMESTAMP; -- expect: warning witness no-fix "resets created_at"

-- case: the source reads the clock
MERGE INTO hive t USING (SELECT id, frames, CURRENT_TIMESTAMP AS now FROM inspection) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET frames = s.frames, modified_on = s.now, inserted_on = s.now; -- expect: warning

-- case: the source knows when the row was made
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET frames = s.frames, created_at = s.created_at, updated_at = CURRENT_TIMESTAMP;

-- case: the only stamp
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET frames = s.frames, created_at = CURRENT_TIMESTAMP;

-- case: the first of a batch
MERGE INTO hive t USING (SELECT id, COUNT(*) AS visits, MIN(seen_at) AS first_at FROM inspection GROUP BY id) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET visits = t.visits + s.visits, first_seen_at = s.first_at; -- expect: warning witness "each batch"

-- case: the earlier of the two
MERGE INTO hive t USING (SELECT id, COUNT(*) AS visits, MIN(seen_at) AS first_at FROM inspection GROUP BY id) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET visits = t.visits + s.visits, first_seen_at = LEAST(t.first_seen_at, s.first_at);

-- case: the source is the whole history
MERGE INTO hive t USING (SELECT id, COUNT(*) AS visits, MIN(seen_at) AS first_at FROM inspection GROUP BY id) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET visits = s.visits, first_seen_at = s.first_at;

-- case: only rows without the stamp
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED AND t.created_at IS NULL THEN UPDATE SET created_at = CURRENT_TIMESTAMP, updated_at = CURRENT_TIMESTAMP;

-- case: the creation of something else
MERGE INTO keeper t USING signup s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET token = s.token, token_created_at = CURRENT_TIMESTAMP, updated_at = CURRENT_TIMESTAMP;

-- case: the batch is a given range of time
MERGE INTO hive t
USING (SELECT hive_id, MIN(seen_at) AS first_seen FROM inspection WHERE seen_at >= :since GROUP BY hive_id) s
ON t.hive_id = s.hive_id
WHEN MATCHED THEN UPDATE SET first_seen = s.first_seen; -- expect: warning witness "leaves out the earlier rows"

-- case: only an earlier value is stored
MERGE INTO hive t
USING (SELECT hive_id, MIN(seen_at) AS first_seen FROM inspection WHERE seen_at >= :since GROUP BY hive_id) s
ON t.hive_id = s.hive_id
WHEN MATCHED AND s.first_seen < t.first_seen THEN UPDATE SET first_seen = s.first_seen;

-- case: the first of each day, and a start that a table sets
MERGE INTO hive_day t
USING (SELECT hive_id, seen_at::DATE AS day, MIN(seen_at) AS first_seen FROM inspection WHERE seen_at::DATE >= :since GROUP BY 1, 2) s
ON t.hive_id = s.hive_id AND t.day = s.day WHEN MATCHED THEN UPDATE SET first_seen = s.first_seen;
MERGE INTO hive t
USING (SELECT hive_id, MIN(seen_at) AS first_seen FROM inspection WHERE seen_at >= (SELECT opened_on FROM farm) GROUP BY 1) s
ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET first_seen = s.first_seen;
