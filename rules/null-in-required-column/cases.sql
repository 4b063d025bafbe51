-- case: a lookup
CREATE TABLE hive (id INT, apiary_id INT NOT NULL);
MERGE INTO hive t USING (SELECT i.id, a.apiary_id FROM inspection i LEFT JOIN apiary a ON a.name = i.apiary) s
ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, apiary_id) VALUES (s.id, s.apiary_id); -- expect: info witness "apiary_id of hive"

-- case: in an UPDATE
CREATE TABLE hive (id INT, apiary_id INT NOT NULL);
MERGE INTO hive t USING (SELECT i.id, a.apiary_id FROM inspection i LEFT JOIN apiary a ON a.name = i.apiary) s
ON t.id = s.id WHEN MATCHED THEN UPDATE SET apiary_id = s.apiary_id; -- expect: info witness

-- case: the guard keeps it out
CREATE TABLE hive (id INT, apiary_id INT NOT NULL);
MERGE INTO hive t USING (SELECT i.id, a.apiary_id FROM inspection i LEFT JOIN apiary a ON a.name = i.apiary) s
ON t.id = s.id WHEN NOT MATCHED AND s.apiary_id IS NOT NULL THEN INSERT (id, apiary_id) VALUES (s.id, s.apiary_id);

-- case: the column takes NULL
CREATE TABLE hive (id INT, apiary_id INT);
MERGE INTO hive t USING (SELECT i.id, a.apiary_id FROM inspection i LEFT JOIN apiary a ON a.name = i.apiary) s
ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id, apiary_id) VALUES (s.id, s.apiary_id);

-- case: after a DELETE
CREATE TABLE visit (day DATE, apiary_id INT NOT NULL);
DELETE FROM visit WHERE day = CURRENT_DATE;
INSERT INTO visit (day, apiary_id)
SELECT i.day, a.apiary_id FROM inspection i LEFT JOIN apiary a ON a.name = i.apiary; -- expect: info witness

-- case: a filter on another column drops the rows without a match
CREATE TABLE hive (id INT, fee INT NOT NULL);
MERGE INTO hive t
USING (SELECT id, fee FROM (SELECT i.id, a.fee, a.town FROM inspection i LEFT JOIN apiary a ON a.name = i.apiary) j
  WHERE town IS NOT NULL) s
ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id, fee) VALUES (s.id, s.fee);

-- case: a foreign key makes the join match
-- mergelint: dialect postgres
CREATE TABLE apiary (id INT PRIMARY KEY, town TEXT NOT NULL);
CREATE TABLE inspection (id INT PRIMARY KEY, apiary_id INT NOT NULL REFERENCES apiary (id));
CREATE TABLE hive (id INT, town TEXT NOT NULL);
MERGE INTO hive t USING (SELECT i.id, a.town FROM inspection i LEFT JOIN apiary a ON a.id = i.apiary_id) s
ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id, town) VALUES (s.id, s.town);

-- case: a default in place of NULL
-- mergelint: dialect oracle
CREATE TABLE hive (id INT, apiary_id INT DEFAULT ON NULL -1 NOT NULL);
MERGE INTO hive t USING (SELECT i.id, a.apiary_id FROM inspection i LEFT JOIN apiary a ON a.name = i.apiary) s
ON (t.id = s.id) WHEN NOT MATCHED THEN INSERT (id, apiary_id) VALUES (s.id, s.apiary_id);
