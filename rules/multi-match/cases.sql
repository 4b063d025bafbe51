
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
