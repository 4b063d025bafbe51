
-- case: a model groups by an attribute beside a thing and a day
-- file: dbt_project.yml
name: orchard
-- file: models/picked.sql
{{ config(materialized='incremental', unique_key=['tree_id', 'picked_on']) }}
select tree_id, picked_on, plot_id, sum(kilos) as kilos from pick
group by tree_id, picked_on, plot_id -- expect: info witness "likely to fix plot_id"

-- case: a model groups by a dimension beside a thing and a day
-- file: dbt_project.yml
name: orchard
-- file: models/picked.sql
{{ config(materialized='incremental', unique_key=['tree_id', 'picked_on']) }}
select tree_id, picked_on, status, sum(kilos) as kilos from pick
group by tree_id, picked_on, status -- expect: warning witness

-- case: a lookup of names
MERGE INTO jar t
USING (SELECT b.jar_id, b.flavour_name
       FROM (SELECT jar_id, flavour_name, SUM(grams) AS grams FROM batch GROUP BY jar_id, flavour_name) b -- expect: info "is called"
       JOIN (SELECT MAX(shelf) AS shelf FROM pantry) p ON TRUE) s
ON t.jar_id = s.jar_id
WHEN MATCHED THEN UPDATE SET flavour_name = s.flavour_name;

-- case: ON compares an event beside the partition
MERGE INTO jar t
USING (SELECT * FROM batch QUALIFY ROW_NUMBER() OVER (PARTITION BY shop, shelf ORDER BY filled_at) = 1) s
ON t.shop = s.shop AND t.tx_hash = s.tx_hash
WHEN MATCHED THEN UPDATE SET grams = s.grams;

-- case: every column of a row and its scalar elements, on BigQuery
-- mergelint: dialect bigquery
MERGE jar t
USING (SELECT * FROM batch, UNNEST(SPLIT(tags, ',')) AS tag) s -- expect: warning witness
ON t.jar_id = s.jar_id
WHEN MATCHED THEN UPDATE SET tag = s.tag;

-- case: a call of ARRAY, and a table that is called order
-- mergelint: dialect databricks
MERGE INTO jar t
USING (SELECT order.jar_id, ARRAY(1, 2) AS sizes FROM shop.order GROUP BY order.jar_id, order.shelf) s -- expect: warning
ON t.jar_id = s.jar_id
WHEN MATCHED THEN UPDATE SET sizes = s.sizes;

-- case: a full union by name
-- mergelint: dialect bigquery
MERGE jar t
USING (SELECT jar_id, MAX(grams) AS grams FROM (SELECT jar_id, grams FROM batch FULL OUTER UNION ALL BY NAME SELECT jar_id FROM spare)
       GROUP BY jar_id, grams > 5) s -- expect:
ON t.jar_id = s.jar_id
WHEN MATCHED THEN UPDATE SET grams = s.grams;

-- case: settings that a macro builds up, and a column that is called from
-- file: dbt_project.yml
name: orchard
-- file: macros/settings.sql
{% macro settings(key) %}{% set all = {'materialized': 'view'} %}
{% do all.update({'materialized': 'incremental', 'unique_key': key}) %}{{ return(all) }}{% endmacro %}
-- file: models/picked.sql
{{ config(**settings('tree_id')) }}
select tree_id, p.from, sum(kilos) as kilos from pick p
group by tree_id, p.from -- expect: warning witness

-- case: ties on the start of a version
MERGE INTO hive t
USING (SELECT r.id, r.fee FROM rate r JOIN (SELECT id, MAX(valid_from) AS latest FROM rate GROUP BY id) m
  ON m.id = r.id AND r.valid_from = m.latest) s -- expect: info "seldom start at one moment"
ON t.id = s.id WHEN MATCHED THEN UPDATE SET fee = s.fee;

-- case: a join takes every version of a row
CREATE TABLE keeper (keeper_sk INT PRIMARY KEY, badge VARCHAR, town VARCHAR, valid_from DATE, valid_to DATE, is_current BOOLEAN);
MERGE INTO hive t
USING (SELECT i.hive_id, k.town FROM inspection i LEFT JOIN keeper k ON k.badge = i.badge) s -- expect: warning witness "keeps every version"
ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET town = s.town;

-- case: a join picks the version by its dates, its flag or its own key
CREATE TABLE keeper (keeper_sk INT, badge VARCHAR, town VARCHAR, valid_from DATE, valid_to DATE, is_current BOOLEAN);
MERGE INTO hive t
USING (SELECT i.hive_id, k.town FROM inspection i JOIN keeper k ON k.badge = i.badge AND i.day BETWEEN k.valid_from AND k.valid_to) s
ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET town = s.town;
MERGE INTO hive t
USING (SELECT i.hive_id, k.town FROM inspection i JOIN keeper k ON k.badge = i.badge WHERE k.is_current) s
ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET town = s.town;
MERGE INTO hive t
USING (SELECT i.hive_id, k.town FROM inspection i JOIN keeper k ON k.keeper_sk = i.keeper_sk) s
ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET town = s.town;

-- case: a history table is known by its name, and its work table is none
MERGE INTO hive t
USING (SELECT i.hive_id, k.town FROM inspection i JOIN keeper_scd2 k ON k.badge = i.badge) s -- expect: warning witness "keeps every version"
ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET town = s.town;
MERGE INTO hive t
USING (SELECT i.hive_id, k.town FROM inspection i JOIN wrk_keeper_scd2 k ON k.badge = i.badge) s
ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET town = s.town;

-- case: FIRST_VALUE leaves all the rows of a key
MERGE INTO hive t
USING (SELECT hive_id, FIRST_VALUE(queen) OVER (PARTITION BY hive_id ORDER BY seen_at) AS queen FROM inspection) s -- expect: warning witness "FIRST_VALUE picks"
ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET queen = s.queen;

-- case: FIRST_VALUE under a DISTINCT, and over more than one key's rows
MERGE INTO hive t
USING (SELECT DISTINCT hive_id, FIRST_VALUE(queen) OVER (PARTITION BY hive_id ORDER BY seen_at) AS queen FROM inspection) s
ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET queen = s.queen;
MERGE INTO visit t
USING (SELECT hive_id, seen_at, FIRST_VALUE(queen) OVER (PARTITION BY hive_id ORDER BY seen_at) AS queen FROM inspection) s
ON t.hive_id = s.hive_id AND t.seen_at = s.seen_at WHEN MATCHED THEN UPDATE SET queen = s.queen;

-- case: a model whose key is tested
-- file: dbt_project.yml
name: orchard
-- file: models/schema.yml
models: [{name: picked, columns: [{name: tree_id, tests: [unique]}]}]
-- file: models/picked.sql
{{ config(materialized='incremental', unique_key='tree_id') }}
select tree_id, status, sum(kilos) as kilos from pick group by tree_id, status -- expect: info witness "tests its key"

-- case: a deduplication of one of the inputs
MERGE INTO hive t
USING (
  SELECT i.hive_id, y.town
  FROM (SELECT * FROM inspection QUALIFY ROW_NUMBER() OVER (PARTITION BY hive_id, breed ORDER BY seen_at) = 1) i -- expect: info witness "one of the source's inputs"
  JOIN yard y ON y.hive_id = i.hive_id) s
ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET town = s.town;

-- case: the part of the joined key that is left open is optional
CREATE TABLE code_map (list VARCHAR NOT NULL, code VARCHAR NOT NULL, variant VARCHAR, word VARCHAR, UNIQUE (list, code, variant));
MERGE INTO hive t
USING (SELECT i.hive_id, m.word FROM inspection i JOIN code_map m ON m.list = 'breed' AND m.code = i.breed) s -- expect: info witness "may be NULL"
ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET word = s.word;

-- case: a table with a period is joined on its own identifier
CREATE TABLE season (season_id INT, title VARCHAR, start_date DATE, end_date DATE, is_current BOOLEAN);
CREATE TABLE keeper (row_no INT IDENTITY, badge VARCHAR, town VARCHAR, valid_from DATE, valid_to DATE, is_current BOOLEAN);
MERGE INTO hive t
USING (SELECT i.hive_id, x.title, k.town FROM inspection i JOIN season x ON x.season_id = i.season_id JOIN keeper k ON k.row_no = i.keeper_no) s
ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET title = s.title, town = s.town;

-- case: a filter follows LAST_VALUE
MERGE INTO hive t
USING (
  SELECT * FROM (SELECT hive_id, is_last, LAST_VALUE(queen) OVER (PARTITION BY hive_id ORDER BY seen_at) AS queen FROM inspection) -- expect: info witness "a later filter"
  WHERE is_last) s
ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET queen = s.queen;

-- case: one of several deduplications lists a counter
MERGE INTO hive t
USING (
  SELECT i.hive_id, y.town
  FROM (SELECT * FROM inspection QUALIFY ROW_NUMBER() OVER (PARTITION BY hive_id, visit_no ORDER BY seen_at) = 1) i -- expect: info witness "one of the source's inputs"
  JOIN (SELECT * FROM yard QUALIFY ROW_NUMBER() OVER (PARTITION BY hive_id ORDER BY moved_at DESC) = 1) y ON y.hive_id = i.hive_id) s
ON t.hive_id = s.hive_id WHEN MATCHED THEN UPDATE SET town = s.town;
