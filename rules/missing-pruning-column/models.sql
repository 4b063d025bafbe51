-- A dbt model is mended in its settings.

-- case: one key becomes a list
-- fixed: unique_key=['num', 'day'], cluster_by
-- file: mergelint.toml
dialect = 'snowflake'
-- file: dbt_project.yml
name: post
-- file: models/parcel.sql
{{ config(materialized='incremental', unique_key='num', cluster_by='day') }} -- expect: unsafe "add day to unique_key"
select num, day, state from scan

-- case: a list grows as it is laid out
-- fixed:     "day"
-- file: mergelint.toml
dialect = 'snowflake'
-- file: dbt_project.yml
name: post
-- file: models/parcel.sql
{{ config(
  materialized = "incremental", cluster_by = "day",
  unique_key = [ -- expect: unsafe
    "num",
  ]
) }}
select num, day, state from scan

-- case: a key that is computed is left alone
-- fixed: incremental_predicates=['DBT_INTERNAL_DEST.day = DBT_INTERNAL_SOURCE.day'])
-- file: mergelint.toml
dialect = 'snowflake'
-- file: dbt_project.yml
name: post
-- file: models/parcel.sql
{% set key = 'num' %} {{ config(materialized='incremental', unique_key=key, cluster_by='day') }} -- expect: unsafe
select num, day, state from scan

-- case: the filter becomes a predicate
-- fixed: incremental_predicates=["DBT_INTERNAL_DEST.day >= '2025-03-01'"])
-- file: mergelint.toml
dialect = 'bigquery'
-- file: dbt_project.yml
name: post
-- file: models/parcel.sql
{{ config(materialized='incremental', unique_key='num', partition_by={'field': 'day'}) }} -- expect: unsafe "to incremental_predicates"
select num, day, state from scan where day >= '2025-03-01'

-- case: a filter on the clock is read later by the MERGE
-- file: mergelint.toml
dialect = 'bigquery'
-- file: dbt_project.yml
name: post
-- file: models/parcel.sql
{{ config(materialized='incremental', unique_key='num', partition_by={'field': 'day'}) }} -- expect: "earlier statement"
select num, day, state from scan where day >= current_date()

-- case: the project's own MERGE may use the key otherwise
-- file: dbt_project.yml
name: post
-- file: macros/merge.sql
{% macro get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates) %}{% endmacro %}
-- file: models/parcel.sql
{{ config(materialized='incremental', unique_key='num', cluster_by='day') }} -- expect: unsafe "its own get_merge_sql"
select num, day, state from scan
-- file: models/letter.sql
{{ config(materialized='incremental', unique_key='num', cluster_by='day', incremental_predicates=['recent']) }}
select num, day, state from scan

-- case: clustered by an expression
-- fixed: unique_key=['num', 'seen']
-- file: dbt_project.yml
name: post
-- file: models/parcel.sql
{{ config(materialized='incremental', unique_key='num', cluster_by='seen::date') }} -- expect: unsafe
select num, seen, state from scan

-- case: a filter of the incremental branch is copied, but other runs may widen it
-- fixed: DBT_INTERNAL_DEST.day >= '2025-03-01'
-- file: mergelint.toml
dialect = 'bigquery'
-- file: dbt_project.yml
name: post
-- file: models/parcel.sql
-- mergelint: immutable parcel(day)
{{ config(materialized='incremental', unique_key='num', partition_by={'field': 'day'}) }} -- expect: unsafe "--vars"
select num, day, state from scan {% if is_incremental() %} where day >= '2025-03-01' {% endif %}

-- case: declared
-- file: dbt_project.yml
name: post
-- file: models/parcel.sql
-- mergelint: immutable parcel(day)
{{ config(materialized='incremental', unique_key='num', cluster_by='day') }} -- expect: safe
select num, day, state from scan

-- case: declared, but a hook updates the table
-- file: dbt_project.yml
name: post
-- file: models/parcel.sql
-- mergelint: immutable parcel(day)
{{ config(materialized='incremental', unique_key='num', cluster_by='day', -- expect: unsafe "post_hook"
          post_hook='update {{ this }} set day = current_date') }}
select num, day, state from scan

-- case: by ingestion time, the field is not stored
-- quiet: invalid-merge
-- file: mergelint.toml
dialect = 'bigquery'
-- file: dbt_project.yml
name: post
-- file: models/parcel.sql
{{ config(materialized='incremental', unique_key=['num', '_PARTITIONTIME'],
          partition_by={'field': 'day', 'time_ingestion_partitioning': true}) }}
select num, day, state from scan where day >= '2025-03-01'
