-- case: a sum
-- mergelint: dialect bigquery
MERGE INTO yield t USING (SELECT apiary, SUM(jars) AS jars FROM harvest GROUP BY apiary) s ON t.apiary = s.apiary
WHEN NOT MATCHED THEN INSERT (apiary, jars) VALUES (s.apiary, s.jars)
WHEN NOT MATCHED BY SOURCE THEN DELETE; -- expect: warning witness "never corrects jars"

-- case: ON compares the sum
-- mergelint: dialect bigquery
MERGE INTO yield t USING (SELECT apiary, SUM(jars) AS jars FROM harvest GROUP BY apiary) s
ON t.apiary = s.apiary AND t.jars = s.jars
WHEN NOT MATCHED THEN INSERT (apiary, jars) VALUES (s.apiary, s.jars)
WHEN NOT MATCHED BY SOURCE THEN DELETE;

-- case: a list of members
-- mergelint: dialect bigquery
MERGE INTO member t USING signup s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, joined_on) VALUES (s.id, s.joined_on)
WHEN NOT MATCHED BY SOURCE THEN DELETE;

-- case: one day is loaded again
-- mergelint: dialect bigquery
MERGE INTO census t USING tally s ON t.count_date = s.count_date AND t.apiary = s.apiary
WHEN NOT MATCHED THEN INSERT (count_date, apiary, hives) VALUES (s.count_date, s.apiary, s.hives)
WHEN NOT MATCHED BY SOURCE AND t.count_date = @day THEN DELETE; -- expect: warning witness "never corrects hives"

-- case: a purge of old events
-- mergelint: dialect bigquery
MERGE INTO visit t USING inspection s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, visit_date, note) VALUES (s.id, s.visit_date, s.note)
WHEN NOT MATCHED BY SOURCE AND t.visit_date < @oldest THEN DELETE;

-- case: ON compares a hash of the row
-- mergelint: dialect bigquery
MERGE INTO yield t
USING (SELECT apiary, SUM(jars) AS jars, MD5(CONCAT(apiary, SUM(jars))) AS row_hash FROM harvest GROUP BY apiary) s
ON t.row_hash = s.row_hash
WHEN NOT MATCHED THEN INSERT (apiary, jars, row_hash) VALUES (s.apiary, s.jars, s.row_hash)
WHEN NOT MATCHED BY SOURCE THEN DELETE;
