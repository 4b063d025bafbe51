-- case: a day
MERGE INTO pick_log t
USING (SELECT pick_id, picked_at::date AS picked_on FROM pick
       WHERE picked_at::date > (SELECT MAX(picked_on) FROM pick_log)) s -- expect: witness no-fix "the last stored day"
ON t.pick_id = s.pick_id
WHEN NOT MATCHED THEN INSERT (pick_id, picked_on) VALUES (s.pick_id, s.picked_on);

-- case: only days that are over
MERGE INTO pick_log t
USING (SELECT pick_id, picked_at::date AS picked_on FROM pick
       WHERE picked_at::date > (SELECT MAX(picked_on) FROM pick_log) AND picked_at < CURRENT_DATE) s
ON t.pick_id = s.pick_id
WHEN NOT MATCHED THEN INSERT (pick_id, picked_on) VALUES (s.pick_id, s.picked_on);

-- case: the column holds whole days
MERGE INTO pick_log t
USING (SELECT pick_id, picked_on FROM pick
       WHERE picked_on > (SELECT MAX(picked_on) FROM pick_log)) s
ON t.pick_id = s.pick_id
WHEN NOT MATCHED THEN INSERT (pick_id, picked_on) VALUES (s.pick_id, s.picked_on);

-- case: a field of a file is read as a date
-- file: dbt_project.yml
name: orchard
-- file: models/picked.sql
{{ config(materialized='incremental', incremental_strategy='append') }}
select * from (select c1 as tree_id, c2::date as picked_on from landed)
{% if is_incremental() %} where picked_on > (select max(picked_on) from {{ this }}) {% endif %}

-- case: no hook removes the last day
-- file: mergelint.toml
-- file: dbt_project.yml
name: quay
profile: quay
-- file: profiles.yml
quay: {target: dev, outputs: {dev: {type: snowflake}}}
-- file: models/landings.sql
{{ config(materialized='incremental') }}
select berth_id, landed_at::date as landed_on from landing
{% if is_incremental() %} where landed_at::date > (select max(landed_on) from {{ this }}) {% endif %} -- expect: warning

-- case: a hook removes the last day first
-- file: mergelint.toml
-- file: dbt_project.yml
name: quay
profile: quay
-- file: profiles.yml
quay: {target: dev, outputs: {dev: {type: snowflake}}}
-- file: models/landings.sql
{{ config(materialized='incremental', pre_hook="delete from {{ this }} where landed_on >= current_date - 1") }}
select berth_id, landed_at::date as landed_on from landing
{% if is_incremental() %} where landed_at::date > (select max(landed_on) from {{ this }}) {% endif %}

-- case: a calendar ends before today
-- file: mergelint.toml
-- file: dbt_project.yml
name: quay
profile: quay
-- file: profiles.yml
quay: {target: dev, outputs: {dev: {type: snowflake}}}
-- file: models/landings.sql
{{ config(materialized='incremental') }}
select berth_id, landed_at::date as landed_on
from landing join (select day from calendar where day < current_date) c on landed_at::date = c.day
{% if is_incremental() %} where landed_at::date > (select max(landed_on) from {{ this }}) {% endif %}

-- case: a look-back, and a full build that stops earlier
-- file: dbt_project.yml
name: orchard
-- file: models/picked.sql
{{ config(materialized='incremental', unique_key='day') }}
select picked_at::date as day, sum(kilos) as kilos from pick
{% if is_incremental() %} where picked_at::date > (select dateadd('day', -3, max(day)) from {{ this }})
{% else %} where picked_at::date < '2025-05-05' {% endif %} group by 1
