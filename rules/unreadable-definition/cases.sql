-- case: the source's view, in another file
MERGE INTO kiln t
USING latest s   -- expect: info no-fix "the definition of latest"
ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;
-- file: latest.sql
CREATE VIEW latest AS SELECT kiln_id, heat FROM firing WHERE;

-- case: a view behind the one that is named
MERGE INTO kiln t   -- expect: "the definition of peaks"
USING latest s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;
-- file: views.sql
CREATE VIEW peaks AS SELECT kiln_id, heat FROM firing GROUP kiln_id;
CREATE VIEW latest AS SELECT * FROM peaks;

-- case: the target's table
CREATE TABLE kiln (kiln_id INT PRIMARY KEY, heat INT CHECK (heat >));
MERGE INTO kiln t   -- expect: "the definition of kiln"
USING latest s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;

-- case: broken DDL that no load needs
CREATE VIEW shelves AS SELECT shelf FROM;
MERGE INTO kiln t
USING latest s
ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;

-- case: a model that is read is called by its name
-- file: dbt_project.yml
name: orchard
-- file: models/ripe.sql
select tree, kilos from
-- file: models/picked.sql
{{ config(materialized='incremental', unique_key='tree') }}
select tree, kilos from {{ ref('ripe') }} -- expect: "the definition of ripe could not"
