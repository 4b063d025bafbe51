-- case: in an UPDATE
-- fixed: stores = s.stores
MERGE INTO hive t USING (SELECT id, brood, stores FROM inspection) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET brood = s.brood, stores = s.brood; -- expect: warning witness unsafe "fills stores"

-- case: in an INSERT, where the UPDATE shows the right column
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET brood = s.brood, stores = s.stores
WHEN NOT MATCHED THEN INSERT (id, brood, stores) VALUES (s.id, s.brood, s.brood); -- expect: warning witness unsafe

-- case: in a change test
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED AND (t.brood IS DISTINCT FROM s.brood OR t.stores IS DISTINCT FROM s.brood) -- expect: warning witness "compares"
THEN UPDATE SET brood = s.brood, stores = s.stores;

-- case: the source has no such column
MERGE INTO hive t USING (SELECT id, brood FROM inspection) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET brood = s.brood, peak_brood = s.brood;

-- case: a stamp
MERGE INTO hive t USING (SELECT id, created_at, updated_at FROM inspection) s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, created_at, updated_at) VALUES (s.id, s.created_at, s.created_at);

-- case: a test of a derived value
MERGE INTO note t USING (SELECT id, body, MD5(body) AS body_hash FROM draft) s ON t.id = s.id
WHEN MATCHED AND t.body_hash <> MD5(s.body) THEN UPDATE SET body = s.body, body_hash = s.body_hash;

-- case: a fallback in a clause of its own
MERGE INTO keeper t USING signup s ON t.id = s.id
WHEN MATCHED AND s.nickname IS NULL THEN UPDATE SET name = s.name, nickname = s.name
WHEN MATCHED THEN UPDATE SET name = s.name, nickname = s.nickname;
