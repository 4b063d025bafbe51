-- case: the MERGE's own deduplication is deleted
MERGE INTO kiln t
USING (SELECT kiln_id, heat FROM firing) s   -- expect: warning no-fix "one row per kiln_id" "before it"
ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;
-- before the change:
MERGE INTO kiln t
USING (SELECT kiln_id, heat FROM firing QUALIFY ROW_NUMBER() OVER (PARTITION BY kiln_id ORDER BY lit DESC) = 1) s
ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;

-- case: a view two steps away loses its GROUP BY
MERGE INTO kiln t
USING latest s   -- expect: warning
ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;
-- file: latest.sql
CREATE VIEW latest AS SELECT kiln_id, heat FROM peaks WHERE heat > 0;
-- file: peaks.sql
CREATE VIEW peaks AS SELECT kiln_id, heat FROM firing;
-- before the change:
CREATE VIEW peaks AS SELECT kiln_id, MAX(heat) AS heat FROM firing GROUP BY kiln_id;

-- case: a declaration is taken out
MERGE INTO kiln t
USING latest s   -- expect: warning
ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;
-- file: facts.sql
-- mergelint: immutable kiln(kiln_id)
-- before the change:
-- mergelint: unique latest(kiln_id)

-- case: an insert-only load would store both rows
MERGE INTO kiln t
USING firing s   -- expect: "be inserted into"
ON t.kiln_id = s.kiln_id
WHEN NOT MATCHED THEN INSERT (kiln_id) VALUES (s.kiln_id);
-- before the change:
MERGE INTO kiln t
USING (SELECT DISTINCT kiln_id FROM firing) s
ON t.kiln_id = s.kiln_id
WHEN NOT MATCHED THEN INSERT (kiln_id) VALUES (s.kiln_id);

-- case: one deduplication for another
MERGE INTO kiln t
USING latest s
ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;
-- file: latest.sql
CREATE VIEW latest AS SELECT * FROM firing QUALIFY ROW_NUMBER() OVER (PARTITION BY kiln_id ORDER BY lit DESC) = 1;
-- before the change:
CREATE VIEW latest AS SELECT kiln_id, MAX(heat) AS heat FROM firing GROUP BY kiln_id;

-- case: there was nothing to lose
MERGE INTO kiln t
USING latest s
ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;
-- file: latest.sql
CREATE VIEW latest AS SELECT kiln_id, heat FROM firing WHERE heat > 0;
-- before the change:
CREATE VIEW latest AS SELECT kiln_id, heat FROM firing;

-- case: a view of the same name in another schema changes
MERGE INTO kiln t
USING works.latest s
ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;
-- file: works.sql
CREATE VIEW works.latest AS SELECT kiln_id, MAX(heat) AS heat FROM firing GROUP BY kiln_id;
-- file: trial.sql
CREATE VIEW trial.latest AS SELECT kiln_id, heat FROM firing;
-- before the change:
CREATE VIEW trial.latest AS SELECT kiln_id, MAX(heat) AS heat FROM firing GROUP BY kiln_id;

-- case: ON stops comparing the clustering column
CREATE TABLE batch (id INT, fired DATE, heat INT) CLUSTER BY (fired);
MERGE INTO batch t USING firing s
ON t.id = s.id   -- expect: warning "prune by fired" "every partition"
WHEN MATCHED THEN UPDATE SET heat = s.heat;
-- before the change:
CREATE TABLE batch (id INT, fired DATE, heat INT) CLUSTER BY (fired);
MERGE INTO batch t USING firing s
ON t.id = s.id AND t.fired = s.fired
WHEN MATCHED THEN UPDATE SET heat = s.heat;

-- case: the table is clustered by something else
MERGE INTO batch t USING firing s
ON t.id = s.id AND t.fired = s.fired   -- expect: "keep fired in the layout"
WHEN MATCHED THEN UPDATE SET heat = s.heat;
-- file: batch.sql
CREATE TABLE batch (id INT, fired DATE, heat INT) CLUSTER BY (heat);
-- before the change:
CREATE TABLE batch (id INT, fired DATE, heat INT) CLUSTER BY (fired);
