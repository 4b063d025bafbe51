-- case: a column that the subquery does not select
MERGE INTO kiln t USING (SELECT kiln_id FROM firing GROUP BY kiln_id) s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;  -- expect: error no-fix "no column heat"

-- case: a column that the target's DDL lacks
CREATE TABLE kiln (kiln_id INT, heat INT);
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET haet = s.heat;  -- expect: error "haet"

-- case: DDL in another file may be out of date
-- file: tables.sql
CREATE TABLE kiln (kiln_id INT, heat INT, shelf1 INT);
CREATE TABLE firing (kiln_id INT, heat INT);
-- file: load.sql
CREATE TABLE batch LIKE firing;
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET glaze = s.heat;  -- expect: info "no column glaze" "up to date"
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET shelf2 = s.heat;  -- expect: info "no column shelf2"
MERGE INTO kiln t USING (SELECT * FROM batch) s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.peak;  -- expect: info "no column peak"
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN NOT MATCHED THEN INSERT VALUES (s.kiln_id, s.heat, 1, 2);  -- expect: info "4 values"

-- case: mistakes that no later DDL would mend
-- file: tables.sql
CREATE TABLE kiln (kiln_id INT, heat INT);
-- file: load.sql
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET haet = s.heat;  -- expect: error "did you mean heat?"
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN NOT MATCHED THEN INSERT (kiln_id, heat) VALUES (s.kiln_id);  -- expect: error "2 columns"

-- case: migrations are the table's real DDL
-- file: V1__kiln.sql
CREATE TABLE kiln (kiln_id INT, heat INT);
-- file: load.sql
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET glaze = s.heat;  -- expect: error "no column glaze"

-- case: more columns than values
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN NOT MATCHED THEN INSERT (kiln_id, heat, glaze) VALUES (s.kiln_id, s.heat);  -- expect: error "3 columns"

-- case: a column set twice
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat,
  heat = 0;  -- expect: error "twice"

-- case: the target read where it has no row
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN NOT MATCHED THEN INSERT (kiln_id, heat) VALUES (s.kiln_id, t.heat);  -- expect: error "no target row"

-- case: an UPDATE of a row that is not there
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN NOT MATCHED THEN UPDATE SET heat = s.heat;  -- expect: error "cannot UPDATE"

-- case: BY SOURCE on Snowflake
-- mergelint: dialect snowflake
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN NOT MATCHED BY SOURCE THEN DELETE;  -- expect: error no-fix "Snowflake has no WHEN NOT MATCHED BY SOURCE"

-- case: spellings that Snowflake lacks
-- mergelint: dialect snowflake
-- fixed: merge into kiln t
-- fixed: when not matched then
merge kiln t using firing s on t.kiln_id = s.kiln_id  -- expect: error safe "INTO"
when not matched by target then insert (kiln_id) values (s.kiln_id);  -- expect: error safe "BY TARGET"

-- case: qualified columns on PostgreSQL are one finding
-- mergelint: dialect postgres
-- fixed: SET heat = s.heat, glaze = s.glaze
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET t.heat = s.heat, t.glaze = s.glaze;  -- expect: error safe "SET"

-- case: Oracle's aliases and brackets
-- mergelint: dialect oracle
-- fixed: kiln t USING firing s
-- fixed: ON ((t.kiln_id = s.kiln_id) AND (t.site = s.site))
MERGE INTO kiln AS t USING firing AS s  -- expect: error safe "AS"
ON (t.kiln_id = s.kiln_id) AND (t.site = s.site)  -- expect: error safe "brackets"
WHEN MATCHED THEN UPDATE SET heat = s.heat;

-- case: Oracle cannot update what ON reads
-- mergelint: dialect oracle
MERGE INTO kiln t USING firing s ON (t.kiln_id = s.kiln_id AND t.lit = 'Y')
WHEN MATCHED THEN UPDATE SET t.lit = 'N';  -- expect: error "ORA-38104"

-- case: two UPDATEs on SQL Server
-- mergelint: dialect tsql
MERGE kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN MATCHED AND s.heat > 900 THEN UPDATE SET heat = 900
WHEN MATCHED THEN UPDATE SET heat = s.heat;  -- expect: error "only once"

-- case: no semicolon on SQL Server
-- mergelint: dialect tsql
-- fixed: s.heat; -- hot
MERGE kiln t USING firing s ON t.kiln_id = s.kiln_id  -- expect: error safe "semicolon"
WHEN MATCHED THEN UPDATE SET heat = s.heat -- hot
SELECT 1

-- case: Redshift needs both clauses
-- mergelint: dialect redshift
MERGE INTO kiln USING firing s ON kiln.kiln_id = s.kiln_id
WHEN MATCHED THEN DELETE;  -- expect: error "both"

-- case: a table's subquery in BigQuery's ON
-- mergelint: dialect bigquery
MERGE kiln t USING firing s ON t.kiln_id = s.kiln_id AND t.day >= (SELECT MIN(day) FROM firing)  -- expect: error "subquery"
WHEN MATCHED THEN DELETE;

-- case: WITH before MERGE on Trino
-- mergelint: dialect trino
WITH s AS (SELECT 1 AS kiln_id)  -- expect: error "WITH"
MERGE INTO kiln t USING s ON t.kiln_id = s.kiln_id WHEN MATCHED THEN DELETE;

-- case: a statement that stops after its action
-- mergelint: dialect snowflake
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE;  -- expect: error "needs SET"

-- case: tables without DDL may have any column
MERGE INTO kiln t USING (SELECT * FROM firing) s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET anything = s.at_all;

-- case: a placeholder may be several values
-- mergelint: dialect snowflake
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN NOT MATCHED THEN INSERT (kiln_id, heat, glaze) VALUES (s.kiln_id, ${more});

-- case: a stream's metadata through a subquery that does not select it
-- mergelint: dialect snowflake
CREATE TABLE firing (kiln_id INT, heat INT);
CREATE STREAM firings ON TABLE firing;
MERGE INTO kiln t USING (SELECT kiln_id, heat FROM firings) s ON t.kiln_id = s.kiln_id
WHEN MATCHED AND s.METADATA$ACTION = 'DELETE' THEN DELETE;

-- case: metadata that a table's DDL does not list
CREATE TABLE firing (kiln_id INT, heat INT);
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET origin = s.METADATA$FILENAME;

-- case: Snowflake takes qualified columns and several clauses
-- mergelint: dialect snowflake
MERGE INTO kiln AS t USING firing AS s ON t.kiln_id = s.kiln_id
WHEN MATCHED AND s.heat > 900 THEN UPDATE SET t.heat = 900
WHEN MATCHED THEN UPDATE ALL BY NAME
WHEN NOT MATCHED THEN INSERT (t.kiln_id) VALUES (s.kiln_id);

-- case: a clause after an unconditional one belongs to another rule
-- mergelint: dialect tsql
MERGE kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat
WHEN MATCHED AND s.heat > 900 THEN UPDATE SET heat = 900;

-- case: SQL Server's own forms
-- mergelint: dialect tsql
WITH s AS (SELECT kiln_id, heat FROM firing)
MERGE TOP (5) kiln WITH (HOLDLOCK) AS t USING s ON t.kiln_id = s.kiln_id
WHEN MATCHED AND s.heat = 0 THEN DELETE
WHEN MATCHED THEN UPDATE SET t.heat = s.heat
WHEN NOT MATCHED BY TARGET THEN INSERT DEFAULT VALUES
WHEN NOT MATCHED BY SOURCE THEN DELETE
OUTPUT $action /* done */ ;

-- case: a MERGE inside an INSERT needs no semicolon of its own
-- mergelint: dialect tsql
INSERT INTO kiln_log SELECT act FROM (
  MERGE kiln t USING firing s ON t.kiln_id = s.kiln_id WHEN MATCHED THEN DELETE OUTPUT $action AS act
) changes;

-- case: Oracle's own forms
-- mergelint: dialect oracle
MERGE INTO (SELECT * FROM kiln WHERE lit = 'Y') t USING firing s ON (t.kiln_id = s.kiln_id)
WHEN MATCHED THEN UPDATE SET t.heat = s.heat WHERE s.heat > 0 DELETE WHERE t.heat > 900
WHEN NOT MATCHED THEN INSERT (t.kiln_id) VALUES (s.kiln_id) WHERE s.heat > 0;

-- case: Oracle does not look into a row comparison or a subquery
-- mergelint: dialect oracle
MERGE INTO kiln t USING firing s ON ((t.kiln_id, 'x') = ((s.kiln_id, 'x')) AND (SELECT t.lit FROM dual) = 'Y')
WHEN MATCHED THEN UPDATE SET t.kiln_id = s.next_id, t.lit = 'N';

-- case: a field of a composite column on PostgreSQL
-- mergelint: dialect postgres
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id
WHEN MATCHED AND s.heat = 0 THEN DO NOTHING
WHEN MATCHED THEN UPDATE SET size.width = s.width, (heat, glaze) = (s.heat, s.glaze)
RETURNING t.kiln_id;

-- case: DuckDB's own forms
-- mergelint: dialect duckdb
MERGE INTO kiln USING firing USING (kiln_id)
WHEN MATCHED AND firing.heat < 0 THEN ERROR 'cold'
WHEN MATCHED THEN UPDATE
WHEN NOT MATCHED THEN INSERT BY NAME;

-- case: Databricks' own forms
-- mergelint: dialect databricks
MERGE WITH SCHEMA EVOLUTION INTO kiln t USING VALUES (1, 2) AS s (kiln_id, heat) ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET * EXCEPT (kiln_id)
WHEN NOT MATCHED THEN INSERT *;

-- case: BigQuery takes a subquery that reads no table, and any in the source
-- mergelint: dialect bigquery
MERGE kiln t USING (SELECT * FROM firing WHERE day = (SELECT MAX(day) FROM firing)) s
ON t.kiln_id = s.kiln_id AND t.day >= (SELECT MIN(d) FROM UNNEST(days) d)
WHEN NOT MATCHED THEN INSERT ROW;

-- case: Redshift's short form
-- mergelint: dialect redshift
MERGE INTO kiln USING firing ON kiln.kiln_id = firing.kiln_id REMOVE DUPLICATES;

-- case: a placeholder may bring Oracle's brackets
-- mergelint: dialect oracle
MERGE INTO kiln t USING firing s ON ${keys} WHEN MATCHED THEN UPDATE SET heat = s.heat;

-- case: a variable of the procedure
-- mergelint: dialect postgres
CREATE TABLE kiln (kiln_id int, heat int);
CREATE PROCEDURE cool(floor_heat int) LANGUAGE plpgsql AS $$
BEGIN
  MERGE INTO kiln t USING (SELECT 1 AS kiln_id) s ON t.kiln_id = s.kiln_id
  WHEN MATCHED THEN UPDATE SET heat = floor_heat;
END $$;

-- case: views that read each other
CREATE VIEW warm AS SELECT * FROM cold;
CREATE VIEW cold AS SELECT * FROM warm;  -- expect: info "the view warm is defined in terms of itself"
MERGE INTO kiln t USING warm s ON t.kiln_id = s.kiln_id WHEN MATCHED THEN DELETE;

-- case: a view of a table that has its name in another schema
CREATE VIEW firing AS SELECT * FROM raw.firing;
CREATE VIEW mart.glaze AS SELECT * FROM raw.glaze;
MERGE INTO kiln t USING (SELECT kiln_id FROM firing JOIN mart.glaze USING (kiln_id)) s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN DELETE;

-- case: a column that is neither grouped nor aggregated
-- mergelint: dialect snowflake
MERGE INTO bin t
USING (SELECT id, shelf, SUM(qty) AS qty FROM tally GROUP BY id) s   -- expect: error "neither grouped nor aggregated"
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the same, where a primary key may determine it
-- mergelint: dialect postgres
MERGE INTO bin t
USING (SELECT id, shelf, SUM(qty) AS qty FROM tally GROUP BY id) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: Oracle's pseudo-columns
-- mergelint: dialect oracle
CREATE TABLE bin (bin_id INT, qty INT);
CREATE TABLE tally (bin_id INT, qty INT);
MERGE INTO bin t USING (SELECT y.ROWID AS rid, ORA_ROWSCN AS qty FROM tally y) s ON (t.ROWID = s.rid)
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: PostgreSQL's
-- mergelint: dialect postgres
CREATE TABLE bin (bin_id INT, qty INT);
CREATE TABLE tally (bin_id INT, qty INT);
MERGE INTO bin t USING (SELECT ctid AS at, qty FROM tally) s ON t.ctid = s.at
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: another engine's pseudo-column is a mistake
-- mergelint: dialect postgres
CREATE TABLE bin (bin_id INT, qty INT);
CREATE TABLE tally (bin_id INT, qty INT);
MERGE INTO bin t USING tally s ON t.rowid = s.bin_id  -- expect: error "rowid"
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a column that is named by its expression
-- mergelint: dialect snowflake
MERGE INTO bin t USING (SELECT bin_id, SUM(qty) FROM tally GROUP BY 1) s ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s."SUM(QTY)"
WHEN NOT MATCHED THEN INSERT (bin_id, "SUM(QTY)") VALUES (bin_id, "SUM(QTY)");

-- case: a package's variable
-- mergelint: dialect oracle
CREATE PROCEDURE refill IS BEGIN
MERGE INTO bin t USING (SELECT 1 AS bin_id FROM dual) s ON (t.bin_id = s.bin_id)
WHEN MATCHED THEN UPDATE SET qty = full_qty
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, full_qty);
END;
/

-- case: ALL BY NAME needs the same columns
-- mergelint: dialect snowflake
CREATE TABLE bin (bin_id INT, qty INT, aisle INT);
CREATE TABLE tally (bin_id INT, qty INT);
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE ALL BY NAME;  -- expect: error "aisle"

-- case: a subquery in ON on DuckDB
-- mergelint: dialect duckdb
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id AND EXISTS (SELECT 1 FROM rack)  -- expect: warning "DuckDB 1.5"
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a subquery in a guard on Delta
-- mergelint: dialect databricks
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id
WHEN MATCHED AND s.qty > (SELECT MIN(qty) FROM rack) THEN DELETE;  -- expect: warning "open-source Delta"

-- case: a random ON on Delta
-- mergelint: dialect databricks
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id AND rand() < 0.5  -- expect: warning "random"
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: kinds out of order on Databricks
-- mergelint: dialect databricks
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty)
WHEN MATCHED THEN UPDATE SET qty = s.qty;  -- expect: error "order"

-- case: a correlated guard on BigQuery
-- mergelint: dialect bigquery
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id
WHEN MATCHED AND EXISTS (SELECT 1 FROM rack r WHERE r.bin_id = t.bin_id) THEN DELETE;  -- expect: error "correlated"

-- case: a correlated value on BigQuery
-- mergelint: dialect bigquery
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = (SELECT MAX(r.qty) FROM rack r WHERE r.bin_id = s.bin_id);  -- expect: error "correlated"

-- case: a value from a subquery that stands alone on BigQuery
-- mergelint: dialect bigquery
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = (SELECT MAX(r.qty) FROM rack r);

-- case: WITH in Redshift's source
-- mergelint: dialect redshift
MERGE INTO bin USING (WITH full_ones AS (SELECT * FROM tally) SELECT * FROM full_ones) s  -- expect: warning "WITH"
ON bin.bin_id = s.bin_id REMOVE DUPLICATES;

-- case: WITH in a view that Redshift's source reads
-- mergelint: dialect redshift
CREATE VIEW counted AS WITH full_ones AS (SELECT * FROM tally) SELECT * FROM full_ones;
MERGE INTO bin USING counted s ON bin.bin_id = s.bin_id REMOVE DUPLICATES;

-- case: a guard over the row's own array on BigQuery
-- mergelint: dialect bigquery
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id
WHEN MATCHED AND EXISTS (SELECT 1 FROM UNNEST(s.loads) AS one WHERE one > t.qty) THEN DELETE;

-- case: NOLOCK on the target
-- mergelint: dialect tsql
MERGE INTO bin WITH (NOLOCK) t USING tally s ON t.bin_id = s.bin_id  -- expect: error "NOLOCK"
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: NOLOCK on the source
-- mergelint: dialect tsql
MERGE INTO bin t USING tally s WITH (NOLOCK) ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a table is its own source on Redshift
-- mergelint: dialect redshift
MERGE INTO bin USING bin s ON bin.bin_id = s.bin_id  -- expect: error "itself"
WHEN MATCHED THEN UPDATE SET qty = s.qty
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: an alias for Redshift's target
-- mergelint: dialect redshift
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id  -- expect: warning "alias"
WHEN MATCHED THEN UPDATE SET qty = s.qty
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: the fields of a function's struct
-- mergelint: dialect bigquery
MERGE jar t USING (SELECT jar_id, shelf FROM (SELECT jar_id, place_of(code).* FROM batch)) s ON t.jar_id = s.jar_id
WHEN MATCHED THEN UPDATE SET shelf = s.shelf;

-- case: tags in lines that are commented out
-- file: dbt_project.yml
name: orchard
-- file: models/picked.sql
{{ config(materialized='incremental', unique_key='tree_id') }}
select tree_id from pick
-- {% if not is_incremental() %}
-- limit 10
-- {% else %} limit 5
-- {% endif %}

-- case: the help lists what the subquery has
MERGE INTO kiln t USING (SELECT kiln_id, peak FROM firing) s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;  -- expect: error "which has kiln_id and peak"

-- case: a typo for a column of the subquery
MERGE INTO kiln t USING (SELECT kiln_id, glaze FROM firing) s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET glaze = s.galze;  -- expect: error "did you mean glaze?"

-- case: the help qualifies an ambiguous name
MERGE INTO kiln t
USING (SELECT kiln_id, b.heat  -- expect: error "write a.kiln_id or b.kiln_id"
       FROM (SELECT kiln_id FROM booking) a JOIN (SELECT kiln_id, heat FROM firing) b ON a.kiln_id = b.kiln_id) s
ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;

-- case: SQL Server sets a variable beside the columns
-- mergelint: dialect tsql
CREATE TABLE kiln (kiln_id INT, heat INT);
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id WHEN MATCHED THEN UPDATE SET heat = s.heat, @last = s.kiln_id;

-- case: the script adds columns at run time
-- mergelint: dialect tsql
CREATE TABLE vat (id INT);
DECLARE @change NVARCHAR(400);
SELECT @change = 'ALTER TABLE vat ADD ' + name + ' INT' FROM wanted;
MERGE INTO vat t USING dip s ON t.id = s.id WHEN MATCHED THEN UPDATE SET litres = s.litres; -- expect: info "other DDL"

-- case: a second definition has the column
CREATE TABLE vat (id INT);
MERGE INTO vat t USING dip s ON t.id = s.id WHEN MATCHED THEN UPDATE SET litres = s.litres; -- expect: info "other DDL"
CREATE TABLE vat (id INT, litres INT);

-- case: a qualified column in USING
MERGE INTO vat t USING (SELECT d.id, g.litres FROM dip d JOIN gauge g USING (d.id)) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET litres = s.litres;

-- case: a cast to INTERVAL in a sum
-- mergelint: dialect postgres
MERGE INTO vat t USING dip s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET due_at = s.seen_at + (s.hours || ' hour')::INTERVAL + (s.minutes || ' minute')::INTERVAL;

-- case: one name that both sides lack is one mistake
CREATE TABLE hive (tag VARCHAR, frames INT);
MERGE INTO hive t USING (SELECT 'a' AS tag, 1 AS frames) s
ON s.hive_id = t.hive_id -- expect: error "there is no column hive_id" "hive has no column hive_id"
WHEN MATCHED THEN UPDATE SET frames = s.frames;
