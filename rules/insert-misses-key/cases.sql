-- case: a part of the key is left out
MERGE INTO yield t USING harvest s ON t.hive_id = s.hive_id AND t.season = s.season
WHEN NOT MATCHED THEN INSERT (hive_id, kilos) VALUES (s.hive_id, s.kilos); -- expect: witness "season is not among"

-- case: the DDL shows that nothing fills it
CREATE TABLE keeper (keeper_id INT, town VARCHAR);
MERGE INTO keeper t USING signup s ON t.keeper_id = s.keeper_id
WHEN NOT MATCHED THEN INSERT (town) VALUES (s.town); -- expect: witness

-- case: a sequence fills it, and the source's id goes elsewhere
-- mergelint: dialect oracle
MERGE INTO keeper t USING signup s ON (t.keeper_no = TO_CHAR(s.form_no))
WHEN NOT MATCHED THEN INSERT (keeper_no, origin_no) VALUES (keeper_numbers.NEXTVAL, s.form_no); -- expect: "origin_no"

-- case: ON changes the key and the INSERT does not
MERGE INTO keeper t USING signup s ON t.email = LOWER(s.email)
WHEN NOT MATCHED THEN INSERT (email) VALUES (s.email); -- expect: witness

-- case: the clock in place of the source's date
MERGE INTO yield t USING harvest s ON t.hive_id = s.hive_id AND t.taken_on = s.taken_on
WHEN NOT MATCHED THEN INSERT (hive_id, taken_on) VALUES (s.hive_id, CURRENT_DATE); -- expect: witness

-- case: another column
MERGE INTO yield t USING harvest s ON t.hive_id = s.hive_id
WHEN NOT MATCHED THEN INSERT (hive_id) VALUES (s.yard_id); -- expect: witness

-- case: an identity that the source refers to
-- mergelint: dialect tsql
CREATE TABLE keeper (keeper_id INT IDENTITY PRIMARY KEY, town VARCHAR(20));
MERGE INTO keeper t USING signup s ON t.keeper_id = s.keeper_id WHEN NOT MATCHED THEN INSERT (town) VALUES (s.town);

-- case: without DDL it may be one
MERGE INTO keeper t USING signup s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (town) VALUES (s.town);

-- case: both sides are changed alike
MERGE INTO keeper t USING signup s ON LOWER(t.email) = LOWER(s.email)
WHEN NOT MATCHED THEN INSERT (email) VALUES (s.email);

-- case: two names for one value
MERGE INTO keeper t USING (SELECT form_no AS a, form_no AS b FROM signup) s ON t.keeper_no = s.a
WHEN NOT MATCHED THEN INSERT (keeper_no) VALUES (s.b);

-- case: a conversion
MERGE INTO yield t USING harvest s ON t.taken_on = s.taken_on
WHEN NOT MATCHED THEN INSERT (taken_on) VALUES (TO_DATE(s.taken_on));

-- case: the source holds that constant
MERGE INTO yield t USING (SELECT * FROM harvest WHERE season = 2025) s ON t.hive_id = s.hive_id AND t.season = s.season
WHEN NOT MATCHED THEN INSERT (hive_id, season) VALUES (s.hive_id, 2025);

-- case: a staged version
MERGE INTO yield t USING (SELECT hive_id AS k, hive_id FROM harvest UNION ALL SELECT NULL, hive_id FROM harvest) s
ON t.hive_id = s.k WHEN NOT MATCHED THEN INSERT (hive_id) VALUES (s.hive_id);

-- case: staged in another statement
MERGE INTO yield t USING staged s ON t.hive_id = s.mergeKey WHEN NOT MATCHED THEN INSERT (hive_id) VALUES (s.hive_id);

-- case: a stored hash and a computed one
MERGE INTO keeper t USING signup s ON t.hk = s.hk WHEN NOT MATCHED THEN INSERT (hk) VALUES (MD5(s.email));

-- case: a rename
MERGE INTO keeper t USING signup s ON t.email = s.old_email
WHEN MATCHED THEN UPDATE SET email = s.new_email WHEN NOT MATCHED THEN INSERT (email) VALUES (s.new_email);

-- case: the values are swapped
MERGE INTO yield t USING harvest s ON t.hive_id = s.hive_id
WHEN NOT MATCHED THEN INSERT (hive_id, kilos) VALUES (s.kilos, s.hive_id); -- expect: swapped-columns

-- case: a template names the columns
MERGE INTO yield t USING harvest s ON t."{{ key }}" = s."{{ key }}" AND t.season = s.season
WHEN NOT MATCHED THEN INSERT (hive_id, "{{ column }}") VALUES (s.hive_id, s."{{ column }}");

-- case: another file's DDL lacks a column
-- file: tables.sql
CREATE TABLE jar (jar_id INT, grams INT);
-- file: load.sql
MERGE INTO jar t USING batch s ON t.jar_id = s.jar_id AND t.shelf = s.shelf
WHEN NOT MATCHED THEN INSERT (jar_id, grams) VALUES (s.jar_id, s.grams); -- expect: witness "shelf"

-- case: ON gives both sides one stand-in for NULL
-- mergelint: dialect tsql
CREATE TABLE stay (guest INT, left_at DATETIME);
CREATE TABLE booking (guest INT, left_at DATE);
MERGE INTO stay t USING (SELECT guest, left_at FROM booking TABLESAMPLE (10 PERCENT)) s
ON t.guest = s.guest AND ISNULL(t.left_at, '1/1/1900') = ISNULL(s.left_at, '1/1/1900')
WHEN NOT MATCHED THEN INSERT (guest, left_at) VALUES (s.guest, s.left_at);

-- case: the key is cut to the column's length
MERGE INTO stay t USING booking s ON t.guest = s.guest
WHEN NOT MATCHED THEN INSERT (guest) VALUES (SUBSTR(s.guest, 1, 5)); -- expect: info "fits the key"
