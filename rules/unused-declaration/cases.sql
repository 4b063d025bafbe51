-- case: a table that is nowhere
-- mergelint: unique latests(kiln_id)   -- expect: info "defines or uses latests"
MERGE INTO kiln t
USING latest s
ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;

-- case: another schema's table
-- mergelint: unique trial.latest(kiln_id)   -- expect: "trial.latest"
MERGE INTO kiln t
USING works.latest s
ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;

-- case: a column that the DDL lacks
CREATE TABLE latest (kiln_id INT, heat INT);
-- mergelint: unique latest(oven_id)   -- expect: "has no column oven_id"
MERGE INTO kiln t
USING latest s
ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;

-- case: a table that only another file uses
-- mergelint: unique latest(kiln_id)
-- file: load.sql
MERGE INTO kiln t
USING latest s
ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;

-- case: two tables that it could mean
-- mergelint: unique latest(kiln_id)   -- expect: invalid-directive "could be"
CREATE TABLE works.latest (kiln_id INT, heat INT);
CREATE TABLE trial.latest (kiln_id INT, heat INT);
MERGE INTO kiln t   -- source_key: unknown
USING trial.latest s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;
