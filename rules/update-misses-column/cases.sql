-- case: a hash that is tested and not stored
-- fixed: SET frames = s.frames, row_hash = s.row_hash
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED AND t.row_hash <> s.row_hash THEN UPDATE SET frames = s.frames -- expect: warning witness unsafe "row_hash"
WHEN NOT MATCHED THEN INSERT (id, frames, row_hash) VALUES (s.id, s.frames, s.row_hash);

-- case: a version
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED AND s.revision > t.revision THEN UPDATE SET frames = s.frames; -- expect: warning witness unsafe

-- case: something else fills the column
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED AND s.revision > t.revision THEN UPDATE SET frames = s.frames -- expect: info
WHEN NOT MATCHED THEN INSERT (id, frames) VALUES (s.id, s.frames);

-- case: all but one
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET frames = s.frames, queen = s.queen, mites = s.mites, brood = s.brood -- expect: info "except stores"
WHEN NOT MATCHED THEN INSERT (id, frames, queen, mites, brood, stores)
  VALUES (s.id, s.frames, s.queen, s.mites, s.brood, s.stores);

-- case: all but the time of creation
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET frames = s.frames, queen = s.queen, mites = s.mites, brood = s.brood
WHEN NOT MATCHED THEN INSERT (id, frames, queen, mites, brood, created_at)
  VALUES (s.id, s.frames, s.queen, s.mites, s.brood, s.created_at);

-- case: it only marks the row
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED AND t.row_hash <> s.row_hash THEN UPDATE SET needs_visit = TRUE;

-- case: the fix stores what is compared
-- fixed: SET frames = s.frames, secret = MD5(s.secret)
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED AND t.secret <> MD5(s.secret) THEN UPDATE SET frames = s.frames; -- expect: warning unsafe

-- case: a test for enough stock
MERGE INTO shelf t USING wanted s ON t.id = s.id WHEN MATCHED AND t.jars >= s.jars THEN UPDATE SET reserved = s.jars;

-- case: a time within a range
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED AND s.seen_at >= t.valid_from THEN UPDATE SET frames = s.frames
WHEN NOT MATCHED THEN INSERT (id, frames, valid_from) VALUES (s.id, s.frames, s.seen_at);

-- case: the next statement stores it
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED AND t.row_hash <> s.row_hash THEN UPDATE SET frames = s.frames; -- expect: info "a later UPDATE"
UPDATE hive SET row_hash = MD5(frames);

-- case: a total is left as computed from the old price
MERGE INTO sale t USING till s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET price = s.price -- expect: warning witness unsafe "leaves total as computed from the old value"
WHEN NOT MATCHED THEN INSERT (id, price, total) VALUES (s.id, s.price, s.price * s.jars);

-- case: the total is computed from nothing that changes
MERGE INTO sale t USING till s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET note = s.note
WHEN NOT MATCHED THEN INSERT (id, note, total) VALUES (s.id, s.note, s.price * s.jars);

-- case: the total is meant to keep its first value
MERGE INTO sale t USING till s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET price = s.price
WHEN NOT MATCHED THEN INSERT (id, price, original_total) VALUES (s.id, s.price, s.price * s.jars);
