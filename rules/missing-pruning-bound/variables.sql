-- The batch's values in script variables.

-- case: a table, of which only the columns that are read are stored
-- mergelint: dialect bigquery
-- fixed: DECLARE batch_day ARRAY<DATE>;
-- fixed: CREATE OR REPLACE TEMP TABLE merge_batch AS SELECT day, item, units FROM recount;
-- fixed: SET batch_day = (SELECT ARRAY_AGG(DISTINCT s.day) FROM merge_batch AS s WHERE s.day IS NOT NULL);
-- fixed: MERGE shelf t USING merge_batch s
-- fixed: AND t.day IN UNNEST(batch_day)
-- fixed: DROP TABLE merge_batch;
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
CREATE TABLE recount (day DATE, item INT64, units INT64, clerk STRING);
MERGE shelf t USING recount s
ON t.day = s.day AND t.item = s.item -- expect: safe "read only once"
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: a query stays where it is written, in a procedure, in lower case
-- mergelint: dialect bigquery
-- fixed: create or replace temp table merge_batch as (select day, item, max(units) as units -- the best count
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
CREATE TABLE recount (day DATE, item INT64, units INT64, clerk STRING);
create procedure restock() begin
  merge shelf t
  using (select day, item, max(units) as units -- the best count
         from recount group by day, item) s
  on t.day = s.day and t.item = s.item -- expect: safe
  when matched then update set units = s.units
  when not matched then insert row;
  select 'restocked';
end;

-- case: a source without an alias keeps its name, and names in the file are avoided
-- mergelint: dialect bigquery
-- fixed: USING merge_batch_2 recount
-- fixed: IN UNNEST(batch_day_2)
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
CREATE TABLE recount (day DATE, item INT64, units INT64, clerk STRING);
CREATE TABLE merge_batch (batch_day DATE);
MERGE shelf USING recount
ON shelf.day = recount.day AND shelf.item = recount.item -- expect: safe
WHEN MATCHED THEN UPDATE SET units = recount.units;

-- case: NULLs that match
-- mergelint: dialect bigquery
-- fixed: (t.day IN UNNEST(batch_day) OR t.day IS NULL)
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
CREATE TABLE recount (day DATE, item INT64, units INT64, clerk STRING);
MERGE shelf t USING recount s
ON t.day IS NOT DISTINCT FROM s.day AND t.item = s.item -- expect: safe
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: partitions of a timestamp's dates
-- mergelint: dialect bigquery
-- fixed: DATE(t.seen) IN UNNEST(batch_seen)
CREATE TABLE shelf (seen TIMESTAMP, item INT64, units INT64) PARTITION BY DATE(seen);
CREATE TABLE recount (seen TIMESTAMP, item INT64, units INT64);
MERGE shelf t USING recount s
ON t.seen = s.seen AND t.item = s.item -- expect: safe
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: a clustered time gets a range
-- mergelint: dialect bigquery
-- fixed: t.seen BETWEEN first_seen AND last_seen
CREATE TABLE shelf (seen TIMESTAMP, item INT64, units INT64) CLUSTER BY seen;
CREATE TABLE recount (seen TIMESTAMP, item INT64, units INT64);
MERGE shelf t USING recount s
ON t.seen = s.seen AND t.item = s.item -- expect: safe "range of seen"
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: the range of a key says nothing
-- mergelint: dialect bigquery
CREATE TABLE shelf (item INT64, units INT64) CLUSTER BY item;
MERGE shelf t USING recount s ON t.item = s.item
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: the source has no DDL
-- mergelint: dialect bigquery
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
MERGE shelf t USING recount s
ON t.day = s.day AND t.item = s.item -- expect: unsafe "without the DDL"
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: the script reads the MERGE's row count
-- mergelint: dialect bigquery
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
CREATE TABLE recount (day DATE, item INT64, units INT64, clerk STRING);
MERGE shelf t USING recount s
ON t.day = s.day AND t.item = s.item -- expect: unsafe "row count"
WHEN MATCHED THEN UPDATE SET units = s.units;
SELECT @@row_count;

-- case: a filter of the source in ON
-- mergelint: dialect bigquery
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
CREATE TABLE recount (day DATE, item INT64, units INT64, clerk STRING);
MERGE shelf t USING recount s
ON t.day = s.day AND t.item = s.item AND s.clerk = 'ida' -- expect: unsafe "move it into the source"
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: a string holds one statement
-- mergelint: dialect bigquery
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
CREATE TABLE recount (day DATE, item INT64, units INT64, clerk STRING);
EXECUTE IMMEDIATE """
MERGE shelf t USING recount s
ON t.day = s.day AND t.item = s.item -- expect: no-fix "script variables"
WHEN MATCHED THEN UPDATE SET units = s.units""";

-- case: a table cannot hold a column without a name
-- mergelint: dialect bigquery
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
CREATE TABLE recount (day DATE, item INT64, units INT64, clerk STRING);
MERGE shelf t USING (SELECT day, item, units, units + 1 FROM recount) s
ON t.day = s.day AND t.item = s.item -- expect: no-fix
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: Databricks
-- mergelint: dialect databricks
-- fixed: DECLARE OR REPLACE VARIABLE batch_day ARRAY<DATE>;
-- fixed: AND ARRAY_CONTAINS(batch_day, t.day)
CREATE TABLE shelf (day DATE, item INT, units INT) PARTITIONED BY (day);
CREATE TABLE recount (day DATE, item INT, units INT);
MERGE INTO shelf t USING recount s
ON t.day = s.day AND t.item = s.item -- expect: unsafe "runtime 18.1"
WHEN MATCHED THEN UPDATE SET *;

-- case: a procedure's caller may read the row count
-- mergelint: dialect bigquery
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
CREATE TABLE recount (day DATE, item INT64, units INT64, clerk STRING);
CREATE PROCEDURE restock() BEGIN
MERGE shelf t USING recount s
ON t.day = s.day AND t.item = s.item -- expect: unsafe "row count"
WHEN MATCHED THEN UPDATE SET units = s.units;
END;

-- case: a stored array is never NULL
-- mergelint: dialect bigquery
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
CREATE TABLE recount (day DATE, item INT64, units INT64, clerk STRING);
MERGE shelf t USING (SELECT day, item, IF(units > 0, [units], NULL) AS counts FROM recount) s
ON t.day = s.day AND t.item = s.item -- expect: unsafe "NULL array"
WHEN MATCHED AND s.counts IS NULL THEN DELETE;

-- case: a pseudo-column cannot be stored under its name
-- mergelint: dialect bigquery
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
CREATE TABLE recount (day DATE, item INT64, units INT64, clerk STRING);
MERGE shelf t USING (SELECT day, item, units, _TABLE_SUFFIX FROM `counts_*`) s
ON t.day = s.day AND t.item = s.item -- expect: no-fix
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: a placeholder may read any column
-- mergelint: dialect bigquery
-- fixed: SELECT * FROM recount
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
CREATE TABLE recount (day DATE, item INT64, units INT64, clerk STRING);
MERGE shelf t USING recount s
ON t.day = s.day AND t.item = s.item -- expect: unsafe "may expand"
WHEN MATCHED THEN UPDATE SET units = {{ formula }};

-- case: nor can a name with a dot
-- mergelint: dialect bigquery
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
CREATE TABLE recount (day DATE, item INT64, units INT64);
MERGE shelf t USING (SELECT day, item, units, 1 AS `no.1` FROM recount) s
ON t.day = s.day AND t.item = s.item -- expect: no-fix
WHEN MATCHED THEN UPDATE SET units = s.units;
