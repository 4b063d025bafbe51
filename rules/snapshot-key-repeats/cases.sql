-- case: a finer GROUP BY
-- file: dbt_project.yml
name: orchard
-- file: snapshots/tree_kilos.sql
{% snapshot tree_kilos %}
{{ config(unique_key='tree_id', strategy='check', check_cols=['kilos']) }}
select tree_id, grade, sum(kilos) as kilos from pick group by tree_id, grade -- expect: witness "two live versions" "add grade to unique_key"
{% endsnapshot %}

-- case: a key that is an expression of both
-- file: dbt_project.yml
name: orchard
-- file: snapshots/tree_kilos.sql
{% snapshot tree_kilos %}
{{ config(unique_key="tree_id || '-' || grade", strategy='check', check_cols=['kilos']) }}
select tree_id, grade, sum(kilos) as kilos from pick group by tree_id, grade
{% endsnapshot %}

-- case: in YAML, over a source whose test has a wider key
-- file: dbt_project.yml
name: orchard
-- file: snapshots/history.yml
snapshots:
  - name: tree_history
    relation: source('raw', 'survey') # -- expect: witness
    config: {unique_key: tree_id, strategy: timestamp, updated_at: seen_at}
-- file: models/sources.yml
sources:
  - name: raw
    tables:
      - name: survey
        data_tests: [{dbt_utils.unique_combination_of_columns: {combination_of_columns: [tree_id, season]}}]

-- case: a DISTINCT over one table
-- file: dbt_project.yml
name: orchard
-- file: snapshots/tree_grade.sql
{% snapshot tree_grade %}
{{ config(unique_key='tag', strategy='check', check_cols=['grade']) }}
select distinct tag, grade from survey -- expect: info "guards against copies"
{% endsnapshot %}
