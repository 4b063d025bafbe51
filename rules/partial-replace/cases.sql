-- case: the model's own test shows several rows for a key
-- file: dbt_project.yml
name: orchard
-- file: models/picked.sql
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='tree_id') }}
select pick_id, tree_id, picked_at from pick
{% if is_incremental() %}
where picked_at > (select max(picked_at) from {{ this }}) -- expect: witness no-fix "all rows of a tree_id"
{% endif %}
-- file: models/tests.yml
models: [{name: picked, columns: [{name: pick_id, data_tests: [unique]}]}]

-- case: nothing shows that a key has several rows
-- file: dbt_project.yml
name: orchard
-- file: models/picked.sql
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='tree_id') }}
select pick_id, tree_id, picked_at from pick
{% if is_incremental() %}
where picked_at > (select max(picked_at) from {{ this }})
{% endif %}

-- case: a partition of a day is overwritten by its newest rows
-- file: mergelint.toml
-- file: dbt_project.yml
name: orchard
profile: orchard
-- file: profiles.yml
orchard: {target: dev, outputs: {dev: {type: bigquery}}}
-- file: models/picked.sql
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'picked_at', 'data_type': 'timestamp'}) }}
select pick_id, tree_id, picked_at from pick
{% if is_incremental() %}
where picked_at > (select max(picked_at) from {{ this }}) -- expect: witness "all rows of a day"
{% endif %}

-- case: whole days are overwritten
-- file: mergelint.toml
-- file: dbt_project.yml
name: orchard
profile: orchard
-- file: profiles.yml
orchard: {target: dev, outputs: {dev: {type: bigquery}}}
-- file: models/picked.sql
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'picked_at', 'data_type': 'timestamp'}) }}
select pick_id, picked_at from pick
{% if is_incremental() %} where date(picked_at) >= date_sub(current_date(), interval 2 day) {% endif %}

-- case: Snowflake overwrites the whole table
-- file: dbt_project.yml
name: orchard
-- file: models/picked.sql
{{ config(materialized='incremental', incremental_strategy='insert_overwrite') }}
select pick_id, tree_id, picked_at from pick
{% if is_incremental() %}
where picked_at > (select max(picked_at) from {{ this }}) -- expect: witness "the whole table"
{% endif %}

-- case: replace_where deletes a week and selects a day
-- file: mergelint.toml
-- file: dbt_project.yml
name: orchard
profile: orchard
-- file: profiles.yml
orchard: {target: dev, outputs: {dev: {type: databricks}}}
-- file: models/picked.sql
{{ config(materialized='incremental', incremental_strategy='replace_where', incremental_predicates=["picked_on >= current_date - 7"]) }}
select pick_id, picked_on from pick
{% if is_incremental() %}
where picked_on >= current_date - 1 -- expect: witness "less than is deleted"
{% endif %}

-- case: a batch is replaced by its own rows
-- file: dbt_project.yml
name: orchard
-- file: models/picked.sql
{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='picked_at', batch_size='day') }}
select pick_id, picked_at from {{ ref('pick') }}
-- file: models/pick.sql
{{ config(event_time='picked_at') }} select * from raw.pick

-- case: dbt-bigquery's variable for the last partition
-- file: mergelint.toml
-- file: dbt_project.yml
name: orchard
profile: orchard
-- file: profiles.yml
orchard: {target: dev, outputs: {dev: {type: bigquery}}}
-- file: models/picked.sql
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'picked_at', 'data_type': 'timestamp'}) }}
select pick_id, picked_at from pick
{% if is_incremental() %}
where picked_at > _dbt_max_partition -- expect: witness
{% endif %}

-- case: a range of integers
-- file: mergelint.toml
-- file: dbt_project.yml
name: orchard
profile: orchard
-- file: profiles.yml
orchard: {target: dev, outputs: {dev: {type: bigquery}}}
-- file: models/picked.sql
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'lot', 'data_type': 'int64', 'range': {'start': 0, 'end': 900, 'interval': 10}}) }}
select lot, kilos from pick
{% if is_incremental() %}
where lot > (select max(lot) from {{ this }}) -- expect: witness
{% endif %}

-- case: Databricks replaces by the clustering column
-- file: mergelint.toml
-- file: dbt_project.yml
name: orchard
profile: orchard
-- file: profiles.yml
orchard: {target: dev, outputs: {dev: {type: databricks}}}
-- file: models/picked.sql
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', liquid_clustered_by='picked_on') }}
select pick_id, picked_on from pick {% if is_incremental() %} where picked_on >= current_date - 1 {% endif %}

-- case: a date that is looked up may be a month's first
-- file: mergelint.toml
-- file: dbt_project.yml
name: quay
profile: quay
-- file: profiles.yml
quay: {target: dev, outputs: {dev: {type: bigquery}}}
-- file: models/landings.sql
{{ config(materialized='incremental', incremental_strategy='insert_overwrite',
          partition_by={'field': 'landed_on', 'data_type': 'date', 'granularity': 'month'}) }}
select berth_id, landed_on from landing
{% if is_incremental() %} where date(landed_on) >= date('{{ var("last_partition") }}') {% endif %}

-- case: a key that is a hash stands for one row
-- file: mergelint.toml
-- file: dbt_project.yml
name: quay
profile: quay
-- file: profiles.yml
quay: {target: dev, outputs: {dev: {type: snowflake}}}
-- file: models/schema.yml
models: [{name: ships, columns: [{name: call_sign, tests: [unique]}]}]
-- file: models/ships.sql
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='ship_id') }}
select md5(call_sign) as ship_id, call_sign, seen_at from sighting
{% if is_incremental() %} where seen_at >= (select max(seen_at) from {{ this }}) {% endif %}

-- case: the window starts many months back, within a month
-- file: dbt_project.yml
name: orchard
-- file: models/picks.sql
-- mergelint: dialect bigquery
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'day', 'data_type': 'date', 'granularity': 'month'}) }}
select crate, date(filed) as day from pick
{% if is_incremental() %} where date(filed) >= date_sub(current_date(), interval 13 month) {% endif %} -- expect: warning witness "all rows of a month"
qualify row_number() over (partition by crate order by seen_at desc) = 1
