-- case: two tests
-- fixed: (t.phone <> s.phone or t.town <> s.town)
CREATE TABLE keeper (id INT, phone VARCHAR NOT NULL, town VARCHAR NOT NULL);
MERGE INTO keeper t USING signup s ON t.id = s.id
WHEN MATCHED AND t.phone <> s.phone and t.town <> s.town -- expect: warning witness unsafe "phone and town both change"
THEN UPDATE SET phone = s.phone, town = s.town;

-- case: one AND among ORs
MERGE INTO keeper t USING signup s ON t.id = s.id
WHEN MATCHED AND (t.hives IS DISTINCT FROM s.hives OR t.phone IS DISTINCT FROM s.phone
  AND t.town IS DISTINCT FROM s.town) -- expect: warning witness unsafe
THEN UPDATE SET hives = s.hives, phone = s.phone, town = s.town;

-- case: a measure whose name starts with last
MERGE INTO scale t USING reading s ON t.id = s.id
WHEN MATCHED AND t.last_weight IS DISTINCT FROM s.last_weight
  AND t.grams IS DISTINCT FROM s.grams -- expect: warning
THEN UPDATE SET last_weight = s.last_weight, grams = s.grams;

-- case: a time of change
MERGE INTO keeper t USING signup s ON t.id = s.id
WHEN MATCHED AND t.phone IS DISTINCT FROM s.phone AND t.updated_at IS DISTINCT FROM s.updated_at
THEN UPDATE SET phone = s.phone, updated_at = s.updated_at;

-- case: another UPDATE takes the rest
MERGE INTO keeper t USING signup s ON t.id = s.id
WHEN MATCHED AND t.phone IS DISTINCT FROM s.phone AND t.town IS DISTINCT FROM s.town
THEN UPDATE SET phone = s.phone, town = s.town, moved = TRUE
WHEN MATCHED THEN UPDATE SET phone = s.phone, town = s.town;

-- case: a version
MERGE INTO keeper t USING signup s ON t.id = s.id
WHEN MATCHED AND t.version <> s.version AND t.phone <> s.phone THEN UPDATE SET phone = s.phone, version = s.version;
