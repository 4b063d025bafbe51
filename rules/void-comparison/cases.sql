-- case: a join
MERGE INTO hive t
USING (SELECT i.id, i.town, k.phone FROM inspection i JOIN keeper k
  ON k.id = i.keeper_id AND k.town = k.town) s -- expect: warning witness "compares town with itself"
ON t.id = s.id WHEN MATCHED THEN UPDATE SET phone = s.phone;

-- case: a change test
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED AND (t.frames <> s.frames OR t.queen <> t.queen) -- expect: warning "compares queen with itself"
THEN UPDATE SET frames = s.frames, queen = s.queen;

-- case: NULL in a lookup
MERGE INTO hive t
USING (SELECT i.id, p.fee FROM inspection i LEFT JOIN price p ON p.town = NULL) s -- expect: warning witness "IS NULL"
ON t.id = s.id WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: NULL on the left
MERGE INTO hive t
USING (SELECT i.id, p.fee FROM inspection i LEFT JOIN price p ON NULL = p.town) s -- expect: warning witness "IS NULL"
ON t.id = s.id WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: the session takes NULL for a value
-- mergelint: dialect tsql
SET ANSI_NULLS OFF;
MERGE INTO hive t USING (SELECT i.id, p.fee FROM inspection i LEFT JOIN price p ON p.town = NULL) s
ON t.id = s.id WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: a test for NaN
MERGE INTO hive t USING (SELECT id, grams FROM weighing) s ON t.id = s.id
WHEN MATCHED AND s.grams = s.grams THEN UPDATE SET weight = s.grams;

-- case: DECODE takes NULL for a value
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET queen = DECODE(s.queen, NULL, 'none', s.queen);

-- case: a CASE that lacks its ELSE clears the column
MERGE INTO keeper t USING request s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET phone = CASE WHEN s.forget THEN NULL END; -- expect: warning witness "clears phone"

-- case: with an ELSE, it is meant
MERGE INTO keeper t USING request s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET phone = CASE WHEN s.forget THEN NULL ELSE t.phone END, fax = CASE WHEN s.forget THEN NULL ELSE NULL END;

-- case: the table that is joined has one row
MERGE INTO hive t
USING (WITH newest AS (SELECT MAX(seen_at) AS at FROM inspection) SELECT i.hive_id, n.at FROM inspection i JOIN newest n ON n.at = n.at) s
ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET seen_at = s.at;
