-- case: a total since the watermark overwrites the whole
MERGE INTO totals t
USING (SELECT tree_id, SUM(kilos) AS kilos, MAX(picked_at) AS last_at FROM pick
  WHERE picked_at > (SELECT MAX(last_at) FROM totals) -- expect: witness no-fix "kilos of totals" "each tree_id"
  GROUP BY tree_id) s
ON t.tree_id = s.tree_id
WHEN MATCHED THEN UPDATE SET kilos = s.kilos, last_at = s.last_at
WHEN NOT MATCHED THEN INSERT (tree_id, kilos, last_at) VALUES (s.tree_id, s.kilos, s.last_at);

-- case: the update adds to the stored total
MERGE INTO totals t
USING (SELECT tree_id, SUM(kilos) AS kilos, MAX(picked_at) AS last_at FROM pick
  WHERE picked_at > (SELECT MAX(last_at) FROM totals)
  GROUP BY tree_id) s
ON t.tree_id = s.tree_id
WHEN MATCHED THEN UPDATE SET kilos = t.kilos + s.kilos, last_at = s.last_at
WHEN NOT MATCHED THEN INSERT (tree_id, kilos, last_at) VALUES (s.tree_id, s.kilos, s.last_at);

-- case: the rows of one transaction share their time
MERGE INTO totals t
USING (SELECT tx_hash, SUM(kilos) AS kilos, MAX(picked_at) AS last_at FROM pick
  WHERE picked_at > (SELECT MAX(last_at) FROM totals)
  GROUP BY tx_hash) s
ON t.tx_hash = s.tx_hash
WHEN MATCHED THEN UPDATE SET kilos = s.kilos, last_at = s.last_at
WHEN NOT MATCHED THEN INSERT (tx_hash, kilos, last_at) VALUES (s.tx_hash, s.kilos, s.last_at);

-- case: a rolling total by the clock
MERGE INTO totals t
USING (SELECT tree_id, SUM(kilos) AS kilos FROM pick WHERE picked_at >= DATEADD(day, -30, CURRENT_DATE) GROUP BY 1) s
ON t.tree_id = s.tree_id
WHEN MATCHED THEN UPDATE SET kilos = s.kilos
WHEN NOT MATCHED THEN INSERT (tree_id, kilos) VALUES (s.tree_id, s.kilos);

-- case: a window on the clock starts within a day
MERGE INTO totals t
USING (SELECT picked_at::date AS picked_on, COUNT(*) AS picks FROM pick
  WHERE picked_at >= DATEADD(day, -3, CURRENT_TIMESTAMP) -- expect: witness "rows of each day"
  GROUP BY 1) s
ON t.picked_on = s.picked_on
WHEN MATCHED THEN UPDATE SET picks = s.picks
WHEN NOT MATCHED THEN INSERT (picked_on, picks) VALUES (s.picked_on, s.picks);

-- case: the bound is a variable, which may be a day's start
MERGE INTO totals t
USING (SELECT picked_at::date AS picked_on, COUNT(*) AS picks FROM pick WHERE picked_at >= :since GROUP BY 1) s
ON t.picked_on = s.picked_on
WHEN MATCHED THEN UPDATE SET picks = s.picks
WHEN NOT MATCHED THEN INSERT (picked_on, picks) VALUES (s.picked_on, s.picks);

-- case: the days of an event, among the rows that changed
MERGE INTO totals t
USING (SELECT sold_on, SUM(amount) AS amount, MAX(updated_at) AS last_at FROM sale
  WHERE updated_at > (SELECT MAX(last_at) FROM totals) -- expect: witness
  GROUP BY 1) s
ON t.sold_on = s.sold_on
WHEN MATCHED THEN UPDATE SET amount = s.amount, last_at = s.last_at
WHEN NOT MATCHED THEN INSERT (sold_on, amount, last_at) VALUES (s.sold_on, s.amount, s.last_at);

-- case: the lines of an order are read whole
MERGE INTO totals t
USING (SELECT o.order_id, SUM(l.amount) AS amount, MAX(o.placed_at) AS last_at FROM orders o JOIN lines l ON l.order_id = o.order_id
  WHERE o.placed_at > (SELECT MAX(last_at) FROM totals) GROUP BY 1) s
ON t.order_id = s.order_id
WHEN MATCHED THEN UPDATE SET amount = s.amount, last_at = s.last_at
WHEN NOT MATCHED THEN INSERT (order_id, amount, last_at) VALUES (s.order_id, s.amount, s.last_at);

-- case: a filter of both builds is what the model means
-- file: dbt_project.yml
name: orchard
-- file: models/picked.sql
{{ config(materialized='incremental', unique_key='tree_id') }}
select tree_id, sum(kilos) as kilos from pick where picked_at >= dateadd(day, -30, current_date) group by 1

-- case: the look-back is the default of an env_var
-- file: dbt_project.yml
name: orchard
-- file: models/picked.sql
{{ config(materialized='incremental', unique_key='month') }}
select date_trunc('month', picked_at) as month, sum(kilos) as kilos from pick
{% if is_incremental() %}
where picked_at >= date_trunc('{{ env_var('UNIT', 'day') }}', current_timestamp) -- expect: witness "rows of each month"
{% endif %} group by 1

-- case: a batch of a day, and totals of a month
-- file: dbt_project.yml
name: orchard
-- file: models/picked.sql
{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='month', batch_size='day', begin='2024-01-01') }}
select date_trunc('month', picked_at) as month, sum(kilos) as kilos
from {{ ref('pick') }} -- expect: witness
group by 1
-- file: models/pick.sql
{{ config(event_time='picked_at') }} select * from raw.pick

-- case: a look-back of hours starts within an hour
-- file: dbt_project.yml
name: orchard
-- file: models/picked.sql
{{ config(materialized='incremental', unique_key='hour') }}
select date_trunc('hour', picked_at) as hour, count(*) as picks from pick
{% if is_incremental() %}
where picked_at >= dateadd(hour, -3, current_timestamp) -- expect: witness
{% endif %} group by 1

-- case: a thing is created once
-- file: dbt_project.yml
name: orchard
-- file: models/trees.sql
{{ config(materialized='incremental', unique_key='plot') }}
select plot, min(seen_at) as planted_at from plot_created
{% if is_incremental() %} where seen_at >= dateadd(day, -3, current_date) {% endif %} group by 1

-- case: the groups are numbered batches of one run
-- file: dbt_project.yml
name: orchard
-- file: models/crates.sql
{{ config(materialized='incremental', unique_key='crate') }}
with numbered as (
  select kilos, picked_at, floor(row_number() over (order by picked_at) / 50) as crate from pick
  {% if is_incremental() %} where picked_at > (select max(last_at) from {{ this }}) {% endif %}
)
select max(picked_at) as crate, sum(kilos) as kilos, max(picked_at) as last_at from numbered group by numbered.crate

-- case: the key holds the time of the run
-- file: dbt_project.yml
name: orchard
-- file: models/picked.sql
{{ config(materialized='incremental', unique_key='part') }}
select tree_id || '|' || date_trunc(hour, current_timestamp) as part, sum(kilos) as kilos, max(picked_at) as last_at from pick
{% if is_incremental() %} where picked_at > (select max(last_at) from {{ this }}) {% endif %} group by tree_id -- expect: info witness "the time of the run"

-- case: a bound on the key beside a wider one for pruning
MERGE INTO slot_total t
USING (
  SELECT slot, SUM(kilos) AS kilos FROM (SELECT slot_of(picked_at) AS slot, kilos, sent_at FROM pick)
  WHERE sent_at > (SELECT DATEADD(day, -1, MAX(slot)) FROM slot_total) AND slot >= (SELECT MAX(slot) FROM slot_total)
  GROUP BY slot
) s ON t.slot = s.slot
WHEN MATCHED THEN UPDATE SET kilos = s.kilos
WHEN NOT MATCHED THEN INSERT (slot, kilos) VALUES (s.slot, s.kilos);

-- case: the group is a field of an event's document, and the value is text over a float
MERGE INTO share t
USING (
  WITH v AS (SELECT id, event_log:"lot"::STRING AS lot, event_log:"grams"::STRING / POW(10, 18) AS weight, seen_at FROM pick
    WHERE seen_at >= (SELECT MAX(seen_at) FROM share)), -- expect: warning witness "each lot"
  lots AS (SELECT lot, SUM(weight) AS total FROM v GROUP BY lot)
  SELECT v.id, v.seen_at, v.weight, lots.total FROM v JOIN lots ON lots.lot = v.lot) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET weight = s.weight, total = s.total, seen_at = s.seen_at
WHEN NOT MATCHED THEN INSERT (id, weight, total, seen_at) VALUES (s.id, s.weight, s.total, s.seen_at);

-- case: a key that is an expression
-- file: dbt_project.yml
name: orchard
-- file: models/picked.sql
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key="concat(tree_id, '-', variety)") }}
select tree_id, variety, sum(kilos) as kilos, max(picked_at) as last_at from pick
{% if is_incremental() %}
where picked_at > (select max(last_at) from {{ this }}) -- expect: warning witness "kilos of picked"
{% endif %} group by 1, 2

-- case: the rows are creations
MERGE INTO trees t
USING (SELECT tag, MIN(picked_at) AS first_at, MAX(picked_at) AS last_at FROM pick
  WHERE kind = 'CREATE' AND picked_at > (SELECT MAX(last_at) FROM trees) GROUP BY tag) s
ON t.tag = s.tag
WHEN MATCHED THEN UPDATE SET first_at = s.first_at, last_at = s.last_at
WHEN NOT MATCHED THEN INSERT (tag, first_at, last_at) VALUES (s.tag, s.first_at, s.last_at);

-- case: a share of a total, behind many filters and a window on the clock
-- file: dbt_project.yml
name: orchard
-- file: models/shares.sql
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='crate_no') }}
with picks as (
  select crate_no, detail:tree::string as tree, detail:kilos::string / 10 as kilos, loaded_at from pick
  where tags[0]::string = 'weighed' and farm = 'north' and crop = 'pear' and is_checked
  {% if is_incremental() %}
    and loaded_at >= (select max(loaded_at) - interval '12 hours' from {{ this }}) -- expect: warning witness "share of shares"
    and loaded_at >= sysdate() - interval '7 day'
  {% endif %}),
totals as (select tree, sum(kilos) as total from picks group by 1)
select crate_no, kilos / total as share, loaded_at from picks left join totals using (tree)

-- case: a median on BigQuery
-- file: dbt_project.yml
name: orchard
-- file: models/middles.sql
-- mergelint: dialect bigquery
{{ config(materialized='incremental', unique_key='crate_no') }}
select crate_no, picked_at, percentile_cont(kilos, 0.5) over (partition by tree) as middle from pick
{% if is_incremental() %} where picked_at > (select max(picked_at) from {{ this }}) {% endif %} -- expect: warning witness "middle of middles"

-- case: few rows get through the view that is read
-- file: dbt_project.yml
name: orchard
-- file: models/ripe.sql
select tree, picked_at, kilos from pick where md5(seal) = '00ff'
-- file: models/gains.sql
{{ config(materialized='incremental', unique_key=['tree', 'picked_at']) }}
select tree, picked_at, kilos - lag(kilos) over (partition by tree order by picked_at) as gain from {{ ref('ripe') }}
{% if is_incremental() %} where picked_at > (select max(picked_at) from {{ this }}) {% endif %} -- expect: warning witness "gain of gains"
