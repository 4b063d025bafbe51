-- case: two columns
-- fixed: VALUES (s.id, s.lat, s.lon)
MERGE INTO yard t USING survey s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, lat, lon) VALUES (s.id, s.lon, s.lat); -- expect: witness unsafe "lon goes into lat"

-- case: three, without a column list
-- fixed: VALUES (id, lat, lon, height)
CREATE TABLE yard (id INT, lat INT, lon INT, height INT);
MERGE INTO yard t USING survey s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT VALUES (id, height, lat, lon); -- expect: witness unsafe

-- case: a form that pairs by position
-- mergelint: dialect bigquery
CREATE TABLE yard (id INT64, lat INT64, lon INT64);
CREATE TABLE survey (id INT64, lon INT64, lat INT64);
MERGE INTO yard t USING survey s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT ROW; -- expect: witness no-fix

-- case: in order
MERGE INTO yard t USING survey s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (lon, id, lat) VALUES (s.lon, s.id, s.lat);

-- case: ON crosses them too
MERGE INTO route t USING trip s ON t.start = s.finish AND t.finish = s.start
WHEN NOT MATCHED THEN INSERT (start, finish) VALUES (s.finish, s.start);

-- case: so does the UPDATE
MERGE INTO yard t USING survey s ON t.id = s.id WHEN MATCHED THEN UPDATE SET lat = s.lon, lon = s.lat
WHEN NOT MATCHED THEN INSERT (id, lat, lon) VALUES (s.id, s.lon, s.lat);

-- case: one value fills two columns
MERGE INTO yard t USING survey s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, made_at, seen_at) VALUES (s.id, s.seen_at, s.seen_at);

-- case: a shift
MERGE INTO yard t USING survey s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, old_name, name) VALUES (s.id, s.name, s.new_name);

-- case: the table's order is unknown
MERGE INTO yard t USING survey s ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.lon, s.lat);

-- case: a rollback may meet another order of columns
-- file: 002_lids.up.sql
CREATE TABLE jar (jar_id INT, grams INT, lids INT);
-- file: 001_jars.down.sql
MERGE INTO jar t USING batch s ON t.jar_id = s.jar_id WHEN NOT MATCHED THEN INSERT VALUES (s.jar_id, s.lids, s.grams);

-- case: a second INSERT after the DELETE
DELETE FROM yield WHERE day = CURRENT_DATE;
INSERT INTO yield (day, jars, kilos) SELECT day, jars, kilos FROM north_harvest;
INSERT INTO yield (day, jars, kilos) SELECT day, kilos, jars FROM south_harvest; -- expect: warning witness
