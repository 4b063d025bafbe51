-- case: the source's filter, through an equality
-- mergelint: dialect bigquery
-- fixed: AND t.day >= DATE '2025-03-01' AND t.day <= DATE '2025-03-07'
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
CREATE TABLE recount (day DATE, item INT64, units INT64);
MERGE shelf t USING (SELECT * FROM recount WHERE day BETWEEN DATE '2025-03-01' AND DATE '2025-03-07') s
ON t.day = s.day AND t.item = s.item -- expect: info safe
WHEN MATCHED THEN UPDATE SET units = s.units
WHEN NOT MATCHED THEN INSERT ROW;

-- case: a list, through a CTE and a GROUP BY
-- mergelint: dialect databricks
-- fixed: t.store IN ('oslo', 'bergen')
CREATE TABLE shelf (store STRING, item INT, units INT) PARTITIONED BY (store);
CREATE TABLE recount (store STRING, item INT, units INT);
MERGE INTO shelf t
USING (WITH n AS (SELECT * FROM recount WHERE store IN ('oslo', 'bergen'))
       SELECT store, item, MAX(units) AS units FROM n GROUP BY store, item) s
ON t.store = s.store AND t.item = s.item -- expect: safe
WHEN MATCHED THEN UPDATE SET *;

-- case: every guard asks for it
-- fixed: ON t.item = s.item AND t.day >= '2025-03-01'
CREATE TABLE shelf (day DATE, item INT, units INT) CLUSTER BY (day);
CREATE TABLE recount (item INT, units INT);
MERGE INTO shelf t USING recount s
ON t.item = s.item -- expect: safe "every clause"
WHEN MATCHED AND t.day >= '2025-03-01' AND s.units = 0 THEN DELETE
WHEN MATCHED AND t.day >= '2025-04-01' THEN UPDATE SET units = s.units;

-- case: the source has no DDL
-- mergelint: dialect databricks
CREATE TABLE shelf (store STRING, item INT, units INT) PARTITIONED BY (store);
MERGE INTO shelf t USING (SELECT * FROM recount WHERE store = 'oslo') s
ON t.store = s.store AND t.item = s.item -- expect: unsafe "without the DDL"
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: Snowflake prunes by the join
CREATE TABLE shelf (day DATE, item INT, units INT) CLUSTER BY (day);
MERGE INTO shelf t USING (SELECT * FROM recount WHERE day > '2025-03-01') s ON t.day = s.day AND t.item = s.item
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: ON does not equate the column
-- mergelint: dialect databricks
CREATE TABLE shelf (store STRING, item INT, units INT) PARTITIONED BY (store);
MERGE INTO shelf t USING (SELECT * FROM recount WHERE store = 'oslo') s ON t.item = s.item
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: a subquery does not prune, so the batch's values are needed
-- mergelint: dialect databricks
CREATE TABLE shelf (day DATE, item INT, units INT) PARTITIONED BY (day);
MERGE INTO shelf t USING (SELECT * FROM recount WHERE day >= (SELECT MAX(day) FROM shelf)) s
ON t.day = s.day AND t.item = s.item -- expect: "script variables"
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: so are they where the filter is on a finer value
-- mergelint: dialect databricks
CREATE TABLE shelf (day DATE, item INT, units INT) PARTITIONED BY (day);
CREATE TABLE recount (seen TIMESTAMP, item INT, units INT);
MERGE INTO shelf t USING (SELECT * FROM recount WHERE seen > TIMESTAMP '2025-03-01 12:00:00') s
ON t.day = CAST(s.seen AS DATE) AND t.item = s.item -- expect: unsafe "script variables"
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: the filter is on the layout's expression
-- mergelint: dialect bigquery
-- fixed: AND DATE(t.seen) >= DATE '2025-03-01'
CREATE TABLE shelf (seen DATETIME, item INT64, units INT64) PARTITION BY DATE(seen);
CREATE TABLE recount (seen DATETIME, item INT64, units INT64);
MERGE shelf t USING (SELECT * FROM recount WHERE DATE(seen) >= DATE '2025-03-01') s
ON t.seen = s.seen AND t.item = s.item -- expect: safe
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: a guard would let the INSERT add the rows outside it again
CREATE TABLE shelf (day DATE, item INT, units INT) CLUSTER BY (day);
MERGE INTO shelf t USING recount s ON t.item = s.item
WHEN MATCHED AND t.day >= '2025-03-01' THEN UPDATE SET units = s.units
WHEN NOT MATCHED THEN INSERT (item, units) VALUES (s.item, s.units);

-- case: one clause reaches further
CREATE TABLE shelf (day DATE, item INT, units INT) CLUSTER BY (day);
MERGE INTO shelf t USING recount s ON t.item = s.item
WHEN MATCHED AND t.day >= '2025-03-01' THEN UPDATE SET units = s.units
WHEN MATCHED AND s.units = 0 THEN DELETE;

-- case: already bounded by a variable
-- mergelint: dialect bigquery
DECLARE since DATE DEFAULT DATE '2025-03-01';
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
MERGE shelf t USING (SELECT * FROM recount WHERE day >= since) s ON t.day = s.day AND t.item = s.item AND t.day >= since
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: Lance prunes by constants where the column has an index
-- mergelint: dialect lance
-- mergelint: cluster shelf(store)
MERGE INTO shelf t USING (SELECT * FROM recount WHERE store = 'oslo') s ON t.store = s.store AND t.item = s.item -- expect: unsafe
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: a placeholder may widen the filter
-- mergelint: dialect bigquery
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
CREATE TABLE recount (day DATE, item INT64, units INT64, clerk STRING);
MERGE shelf t USING (SELECT * FROM recount WHERE day > DATE '2025-03-01' {{ more }}) s
ON t.day = s.day AND t.item = s.item -- expect: unsafe "undo the filter"
WHEN MATCHED THEN UPDATE SET units = s.units;

-- case: a look-back from the clock
-- mergelint: dialect bigquery
CREATE TABLE shelf (day DATE, item INT64, units INT64) PARTITION BY day;
CREATE TABLE recount (day DATE, item INT64, units INT64, clerk STRING);
MERGE shelf t USING (SELECT * FROM recount WHERE day > CURRENT_DATE() - 3 AND clerk = '{{ who }}') s
ON t.day = s.day AND t.item = s.item -- expect: safe
WHEN MATCHED THEN UPDATE SET units = s.units;
