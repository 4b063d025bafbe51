-- case: an OR without brackets
-- fixed: AND (t.state = 'open' OR t.state = 'new')
-- quiet: multi-match, filter-in-on
MERGE INTO hive t USING inspection s
ON t.hive_id = s.hive_id AND t.state = 'open' OR t.state = 'new' -- expect: error witness unsafe
WHEN MATCHED THEN UPDATE SET frames = s.frames;

-- case: a null-safe test without brackets
-- fixed: AND (t.box = s.box OR t.box IS NULL AND s.box IS NULL)
MERGE INTO hive t USING inspection s
ON t.hive_id = s.hive_id AND t.box = s.box OR t.box IS NULL AND s.box IS NULL -- expect: witness unsafe
WHEN MATCHED THEN UPDATE SET frames = s.frames;

-- case: the loose arm comes first
-- fixed: ON (s.op = 'U' OR s.op = 'I') AND
MERGE INTO hive t USING inspection s
ON s.op = 'U' OR s.op = 'I' AND t.hive_id = s.hive_id -- expect: witness unsafe
WHEN MATCHED THEN UPDATE SET frames = s.frames;

-- case: a column compared with itself
-- fixed: ON t.hive_id = s.hive_id
MERGE INTO hive t USING inspection s ON t.hive_id = t.hive_id -- expect: witness unsafe "both sides read the target"
WHEN MATCHED THEN UPDATE SET frames = s.frames;

-- case: one part of the key compared with itself
-- fixed: AND t.box = s.box
-- quiet: filter-in-on
MERGE INTO hive t USING inspection s ON t.hive_id = s.hive_id AND s.box = s.box -- expect: unsafe
WHEN MATCHED THEN UPDATE SET frames = s.frames
WHEN NOT MATCHED THEN INSERT (hive_id, box, frames) VALUES (s.hive_id, s.box, s.frames);

-- case: only a filter
CREATE TABLE inspection (hive_id INT PRIMARY KEY, frames INT);
MERGE INTO hive t USING inspection s ON t.state = 'open' -- expect: witness no-fix
WHEN MATCHED THEN UPDATE SET frames = s.frames;

-- case: the OR in brackets
MERGE INTO hive t USING inspection s ON t.hive_id = s.hive_id AND (t.state = 'open' OR t.state = 'new')
WHEN MATCHED THEN UPDATE SET frames = s.frames;

-- case: a null-safe test, which needs no brackets on its own
MERGE INTO hive t USING inspection s ON t.hive_id = s.hive_id OR t.hive_id IS NULL AND s.hive_id IS NULL
WHEN MATCHED THEN UPDATE SET frames = s.frames;

-- case: the key in each arm
MERGE INTO hive t USING inspection s
ON t.hive_id = s.hive_id AND t.box = s.box OR t.hive_id = s.hive_id AND t.box IS NULL AND s.box IS NULL
WHEN MATCHED THEN UPDATE SET frames = s.frames;

-- case: either of two keys
MERGE INTO hive t USING inspection s ON t.hive_id = s.hive_id OR t.tag = s.tag
WHEN MATCHED THEN UPDATE SET frames = s.frames;

-- case: ON FALSE
CREATE TABLE inspection (hive_id INT PRIMARY KEY);
MERGE INTO hive t USING inspection s ON 1 = 0 WHEN NOT MATCHED THEN INSERT (hive_id) VALUES (s.hive_id);

-- case: one row for all
MERGE INTO hive t USING (SELECT MAX(seen_on) AS seen_on FROM inspection) s ON t.state = 'open' OR t.seen_on < s.seen_on
WHEN MATCHED THEN UPDATE SET seen_on = s.seen_on;

-- case: a table that may hold one row
MERGE INTO hive t USING season s ON TRUE WHEN MATCHED THEN UPDATE SET season_no = s.season_no;

-- case: a range ties the two
MERGE INTO hive t USING band s ON t.kilos BETWEEN s.low AND s.high WHEN MATCHED THEN UPDATE SET grade = s.grade;

-- case: the sides are unknown
MERGE INTO hive USING inspection ON hive_no = inspected_no WHEN MATCHED THEN UPDATE SET seen = TRUE;

-- case: a delete that also takes the rows without a key
MERGE INTO kiln t USING retired s ON t.kiln_id = s.kiln_id OR t.kiln_id IS NULL
WHEN MATCHED THEN DELETE;

-- case: an update that also takes the rows without a key
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id OR t.kiln_id IS NULL  -- expect: error
WHEN MATCHED THEN UPDATE SET heat = s.heat;

-- case: only a flag of the source, which has a row for each key
MERGE INTO hive t
USING (SELECT id, frames, ROW_NUMBER() OVER (PARTITION BY id ORDER BY seen_at DESC) AS place FROM inspection) s
ON s.place = 1 WHEN MATCHED THEN UPDATE SET frames = s.frames; -- expect: error witness "nothing here compares"

-- case: a method joins the two sides
-- mergelint: dialect tsql
UPDATE h SET apiary_id = a.id FROM hive h JOIN (SELECT id, area FROM apiary GROUP BY id, area) a ON h.site.STWithin(a.area) = 1;

-- case: in the join of an UPDATE
-- mergelint: dialect postgres
UPDATE hive t SET frames = s.frames FROM inspection s WHERE t.id = t.id; -- expect: error witness

-- case: only a flag, and whole rows from a join
MERGE INTO hive t
USING (SELECT i.id, i.action, i.frames, i.queen, i.mites, k.phone FROM inspection i JOIN keeper k ON k.id = i.keeper_id) s
ON s.action = 1 -- expect: error witness
WHEN MATCHED THEN UPDATE SET frames = s.frames, queen = s.queen, mites = s.mites, phone = s.phone;
