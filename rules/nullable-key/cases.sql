-- case: nullable beside a part that is not
-- fixed: t.box IS NOT DISTINCT FROM s.box
CREATE TABLE harvest (hive_id INT NOT NULL, box INT, kilos INT);
MERGE INTO yield t USING harvest s ON t.hive_id = s.hive_id
  AND t.box = s.box -- expect: witness unsafe "box may be NULL in harvest"
WHEN NOT MATCHED THEN INSERT (hive_id, box) VALUES (s.hive_id, s.box);

-- case: the target's DDL says so, on an engine without IS DISTINCT FROM
-- mergelint: dialect tsql
-- fixed: (t.box = s.box OR (t.box IS NULL AND s.box IS NULL))
CREATE TABLE yield (hive_id INT NOT NULL, box INT NULL);
MERGE INTO yield t USING harvest s ON t.hive_id = s.hive_id AND t.box = s.box -- expect: witness unsafe
WHEN NOT MATCHED THEN INSERT (hive_id, box) VALUES (s.hive_id, s.box);

-- case: from an outer join
MERGE INTO yield t USING (SELECT h.hive_id, y.yard_id FROM harvest h LEFT JOIN yard y ON y.code = h.code) s
ON t.hive_id = s.hive_id AND t.yard_id = s.yard_id -- expect: witness
WHEN NOT MATCHED THEN INSERT (hive_id, yard_id) VALUES (s.hive_id, s.yard_id);

-- case: a literal row
MERGE INTO yield t USING (SELECT * FROM VALUES (1, 2), (2, NULL) AS v (hive_id, box)) s
ON t.hive_id = s.hive_id AND t.box = s.box -- expect: witness
WHEN NOT MATCHED THEN INSERT (hive_id, box) VALUES (s.hive_id, s.box);

-- case: the script's own rows
CREATE TABLE yield (tag VARCHAR, kilos INT);
CREATE TABLE harvest (tag VARCHAR, kilos INT);
INSERT INTO harvest VALUES ('a', 1), (NULL, 2);
MERGE INTO yield t USING harvest s ON t.tag = s.tag -- expect: witness
WHEN NOT MATCHED THEN INSERT (tag, kilos) VALUES (s.tag, s.kilos);

-- case: no part is NOT NULL
CREATE TABLE harvest (hive_id INT, box INT);
INSERT INTO harvest VALUES (1, 1);
MERGE INTO yield t USING harvest s ON t.hive_id = s.hive_id AND t.box = s.box
WHEN NOT MATCHED THEN INSERT (hive_id, box) VALUES (s.hive_id, s.box);

-- case: filtered out
CREATE TABLE harvest (hive_id INT NOT NULL, box INT);
MERGE INTO yield t USING (SELECT * FROM harvest WHERE box > 0) s ON t.hive_id = s.hive_id AND t.box = s.box
WHEN NOT MATCHED THEN INSERT (hive_id, box) VALUES (s.hive_id, s.box);

-- case: guarded
CREATE TABLE harvest (hive_id INT NOT NULL, box INT);
MERGE INTO yield t USING harvest s ON t.hive_id = s.hive_id AND t.box = s.box
WHEN NOT MATCHED AND s.box IS NOT NULL THEN INSERT (hive_id, box) VALUES (s.hive_id, s.box);

-- case: COALESCE on both sides
CREATE TABLE harvest (hive_id INT NOT NULL, box INT);
MERGE INTO yield t USING harvest s ON t.hive_id = s.hive_id AND COALESCE(t.box, 0) = COALESCE(s.box, 0)
WHEN NOT MATCHED THEN INSERT (hive_id, box) VALUES (s.hive_id, s.box);

-- case: no INSERT
CREATE TABLE harvest (hive_id INT NOT NULL, box INT);
MERGE INTO yield t USING harvest s ON t.hive_id = s.hive_id AND t.box = s.box WHEN MATCHED THEN DELETE;

-- case: a NULL key stages a new version
MERGE INTO yield t USING (SELECT hive_id AS k, hive_id FROM harvest UNION ALL SELECT NULL, hive_id FROM harvest) s
ON t.hive_id = s.k WHEN NOT MATCHED THEN INSERT (hive_id) VALUES (s.hive_id);

-- case: a lookup in the target
MERGE INTO yield t USING (SELECT y.yield_id, h.tag FROM harvest h LEFT JOIN yield y ON y.tag = h.tag) s
ON t.yield_id = s.yield_id WHEN NOT MATCHED THEN INSERT (tag) VALUES (s.tag);

-- case: the target refuses NULL
CREATE TABLE yield (yard_id INT NOT NULL);
MERGE INTO yield t USING (SELECT y.yard_id FROM harvest h LEFT JOIN yard y ON y.code = h.code) s
ON t.yard_id = s.yard_id WHEN NOT MATCHED THEN INSERT (yard_id) VALUES (s.yard_id);

-- case: only the target lacks NOT NULL, and an argument fills it
CREATE TABLE bin (bin_id INT NOT NULL, aisle INT);
MERGE INTO bin t USING (SELECT :bin AS bin_id, :aisle AS aisle) s
ON t.bin_id = s.bin_id AND t.aisle = s.aisle  -- expect: info
WHEN NOT MATCHED THEN INSERT (bin_id, aisle) VALUES (s.bin_id, s.aisle);

-- case: the join leads back to where its rows came from
MERGE INTO jar t
USING (WITH b AS (SELECT * FROM batch)
       SELECT again.shop FROM (SELECT DISTINCT lot FROM b) lots LEFT JOIN b again ON again.lot = lots.lot AND again.grams > 0) s
ON t.shop = s.shop -- expect: info
WHEN NOT MATCHED THEN INSERT (shop) VALUES (s.shop);

-- case: a CASE without ELSE that the filter makes whole
MERGE INTO jar t
USING (SELECT CASE WHEN tin = front THEN 'front' WHEN tin = back THEN 'back' END AS fill FROM batch SAMPLE (10)
       WHERE tin = front OR tin = back) s
ON t.fill = s.fill -- expect: info
WHEN NOT MATCHED THEN INSERT (fill) VALUES (s.fill);

-- case: the earlier copy is deleted
-- mergelint: dialect tsql
MERGE INTO jar t USING (SELECT jar_id, NULL AS lid FROM batch) s
ON t.jar_id = s.jar_id AND t.lid = s.lid  -- expect: info "deletes the earlier copy"
WHEN NOT MATCHED THEN INSERT (jar_id, lid) VALUES (s.jar_id, s.lid)
WHEN NOT MATCHED BY SOURCE THEN DELETE;

-- case: the target is a view
-- mergelint: dialect oracle
CREATE TABLE jar (jar_id INT NOT NULL, lid INT NOT NULL);
CREATE VIEW jars AS SELECT jar_id, lid FROM jar;
MERGE INTO jars t USING (SELECT jar_id, NULL AS lid FROM batch) s
ON (t.jar_id = s.jar_id AND t.lid = s.lid)  -- expect: info "behind this view"
WHEN NOT MATCHED THEN INSERT (jar_id, lid) VALUES (s.jar_id, s.lid);

-- case: ON CONFLICT is given a NULL by hand
-- mergelint: dialect postgres
CREATE TABLE jar (jar_id INT NOT NULL, lid INT, UNIQUE (jar_id, lid));
INSERT INTO jar VALUES (1, NULL) ON CONFLICT (jar_id, lid) DO NOTHING;  -- expect: info "by hand"

-- case: a CASE turns blanks into NULL
MERGE INTO jar t USING (SELECT CASE WHEN code = '' THEN NULL ELSE code END AS code FROM batch) s
ON t.code = s.code  -- expect: info
WHEN NOT MATCHED THEN INSERT (code) VALUES (s.code);

-- case: the arms of a CASE cover what the filter passes
MERGE INTO gate t
USING (SELECT CASE WHEN kind = 1 THEN doc:a::INT WHEN kind = 2 THEN doc:b::INT END AS id FROM event WHERE kind IN (1, 2)) s
ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id); -- expect: info

-- case: each run starts from an empty table
TRUNCATE TABLE jar;
MERGE INTO jar t USING (SELECT NULL AS fill UNION ALL SELECT fill FROM batch) s
ON t.fill = s.fill WHEN NOT MATCHED THEN INSERT (fill) VALUES (s.fill); -- expect: info "empties the table first"
