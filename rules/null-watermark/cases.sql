-- case: a time
MERGE INTO pick_log t
USING (SELECT pick_id, picked_at FROM pick
       WHERE picked_at > (SELECT MAX(picked_at) FROM pick_log)) s -- expect: info witness unsafe
ON t.pick_id = s.pick_id
WHEN NOT MATCHED THEN INSERT (pick_id, picked_at) VALUES (s.pick_id, s.picked_at);
-- fixed:
MERGE INTO pick_log t
USING (SELECT pick_id, picked_at FROM pick
       WHERE picked_at > (SELECT COALESCE(MAX(picked_at), DATE '1900-01-01') FROM pick_log)) s
ON t.pick_id = s.pick_id
WHEN NOT MATCHED THEN INSERT (pick_id, picked_at) VALUES (s.pick_id, s.picked_at);

-- case: a number, in a branch of a model
-- file: dbt_project.yml
name: orchard
-- file: models/picked.sql
{{ config(materialized='incremental', unique_key='pick_id') }}
select pick_id from pick
{% if is_incremental() %}
where pick_id > (select max(pick_id) from {{ this }}) -- expect: info witness unsafe "take -1"
{% endif %}

-- case: an OR lets rows into an empty table
MERGE INTO pick_log t
USING (SELECT pick_id, picked_at FROM pick
       WHERE picked_at > (SELECT MAX(picked_at) FROM pick_log) OR NOT EXISTS (SELECT 1 FROM pick_log)) s
ON t.pick_id = s.pick_id
WHEN NOT MATCHED THEN INSERT (pick_id, picked_at) VALUES (s.pick_id, s.picked_at);

-- case: the MAX of another table
MERGE INTO pick_log t
USING (SELECT pick_id, picked_at FROM pick
       WHERE picked_at > (SELECT MAX(closed_at) FROM harvest)) s
ON t.pick_id = s.pick_id
WHEN NOT MATCHED THEN INSERT (pick_id, picked_at) VALUES (s.pick_id, s.picked_at);
