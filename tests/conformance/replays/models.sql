-- Each model's heading names the rule that must warn of it, or says that it is sound.

-- model: total_by_tree partial-aggregate
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='tree_id') }}
select tree_id, sum(kg) as kg, max(picked_at) as last_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(last_at) from {{ this }}) {% endif %}
group by tree_id

-- model: count_by_grade partial-aggregate
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='grade') }}
select grade, count(*) as picks, max(picked_at) as last_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(last_at) from {{ this }}) {% endif %}
group by 1

-- model: mean_in_cte partial-aggregate
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='tree_id') }}
with recent as (select * from {{ source('raw', 'picks') }} {% if is_incremental() %} where picked_at > (select max(last_at) from {{ this }}) {% endif %})
select tree_id, avg(kg) as mean_kg, max(picked_at) as last_at from recent group by tree_id

-- model: first_seen partial-aggregate
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='tree_id') }}
select tree_id, min(picked_at) as first_at, max(picked_at) as last_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(last_at) from {{ this }}) {% endif %}
group by tree_id

-- model: day_cut_by_watermark partial-aggregate
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='picked_on') }}
select cast(picked_at as date) as picked_on, sum(kg) as kg, max(picked_at) as last_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(last_at) from {{ this }}) {% endif %}
group by 1

-- model: day_cut_by_clock partial-aggregate
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='picked_on') }}
select cast(picked_at as date) as picked_on, sum(kg) as kg from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= localtimestamp - interval 3 day {% endif %}
group by 1

-- model: month_cut_by_days partial-aggregate
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='picked_month') }}
select date_trunc('month', picked_at) as picked_month, sum(kg) as kg from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= current_date - interval 3 day {% endif %}
group by 1

-- model: week_cut_by_month partial-aggregate
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='picked_week') }}
select date_trunc('week', picked_at) as picked_week, count(*) as picks from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= date_trunc('month', current_date) {% endif %}
group by 1

-- model: month_without_its_start partial-aggregate
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='picked_month') }}
select date_trunc('month', picked_at) as picked_month, sum(kg) as kg from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(picked_month) from {{ this }}) {% endif %}
group by 1

-- model: month_of_days partial-aggregate
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='picked_month') }}
with days as (select cast(picked_at as date) as picked_on, sum(kg) as kg from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= current_date - interval 2 day {% endif %} group by 1)
select date_trunc('month', picked_on) as picked_month, sum(kg) as kg from days group by 1

-- model: total_replaced partial-aggregate
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='tree_id') }}
select tree_id, sum(kg) as kg, max(picked_at) as last_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(last_at) from {{ this }}) {% endif %}
group by tree_id

-- model: total_by_field partial-aggregate
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='field') }}
select t.field, sum(p.kg) as kg, max(p.picked_at) as last_at from {{ source('raw', 'picks') }} p join {{ source('raw', 'trees') }} t on t.tree_id = p.tree_id
{% if is_incremental() %} where p.picked_at > (select max(last_at) from {{ this }}) {% endif %}
group by t.field

-- model: numbered partial-aggregate
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='pick_id') }}
select pick_id, picked_at, row_number() over (partition by tree_id order by picked_at) as nth from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(picked_at) from {{ this }}) {% endif %}

-- model: running_total partial-aggregate
{{ config(materialized='incremental', incremental_strategy='append') }}
select pick_id, picked_at, sum(kg) over (partition by tree_id order by picked_at) as so_far from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(picked_at) from {{ this }}) {% endif %}

-- model: previous_pick partial-aggregate
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='pick_id') }}
select pick_id, picked_at, lag(picked_at) over (partition by tree_id order by picked_at) as previous_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(picked_at) from {{ this }}) {% endif %}

-- model: next_pick partial-aggregate
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='pick_id') }}
select pick_id, picked_at, lead(picked_at) over (partition by tree_id order by picked_at) as next_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(picked_at) from {{ this }}) {% endif %}

-- model: earliest_row partial-aggregate
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='tree_id') }}
select tree_id, picked_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(picked_at) from {{ this }}) {% endif %}
qualify row_number() over (partition by tree_id order by picked_at) = 1

-- model: joined_watermark partial-aggregate
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='tree_id') }}
select tree_id, sum(p.kg) as kg, max(p.picked_at) as last_at from (select * from {{ source('raw', 'picks') }}) p
{% if is_incremental() %} cross join (select max(last_at) as mark from {{ this }}) w where p.picked_at > w.mark {% endif %}
group by tree_id

-- model: append_inclusive overlapping-append
{{ config(materialized='incremental', incremental_strategy='append') }}
select pick_id, picked_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= (select max(picked_at) from {{ this }}) {% endif %}

-- model: append_look_back overlapping-append
{{ config(materialized='incremental', incremental_strategy='append') }}
select pick_id, picked_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(picked_at) - interval 1 hour from {{ this }}) {% endif %}

-- model: append_by_clock overlapping-append
{{ config(materialized='incremental', incremental_strategy='append') }}
select pick_id, picked_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= current_date - interval 3 day {% endif %}

-- model: merge_without_key overlapping-append
{{ config(materialized='incremental', incremental_strategy='merge') }}
select pick_id, picked_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= (select max(picked_at) from {{ this }}) {% endif %}

-- model: default_without_key overlapping-append
{{ config(materialized='incremental') }}
select pick_id, kg from {{ source('raw', 'picks') }}
{% if is_incremental() %} where pick_id >= (select max(pick_id) from {{ this }}) {% endif %}

-- model: append_days_again overlapping-append
{{ config(materialized='incremental', incremental_strategy='append') }}
select cast(picked_at as date) as picked_on, sum(kg) as kg from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= (select max(picked_on) from {{ this }}) {% endif %}
group by 1

-- model: replace_tree partial-replace
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='tree_id') }}
select pick_id, tree_id, picked_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(picked_at) from {{ this }}) {% endif %}

-- model: replace_day partial-replace
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='picked_on') }}
select cast(picked_at as date) as picked_on, picked_at, kg from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(picked_at) from {{ this }}) {% endif %}

-- model: replace_month partial-replace
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='picked_month') }}
select date_trunc('month', picked_at) as picked_month, pick_id from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= current_date - interval 7 day {% endif %}

-- model: replace_by_default partial-replace
{{ config(materialized='incremental', unique_key=['tree_id', 'grade']) }}
select pick_id, tree_id, grade, picked_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(picked_at) from {{ this }}) {% endif %}

-- model: predicate_on_last_seen filter-in-on
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='tree_id', incremental_predicates=["DBT_INTERNAL_DEST.last_at >= current_date - interval 3 day"]) }}
select tree_id, max(picked_at) as last_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= current_date - interval 3 day {% endif %}
group by tree_id

-- model: predicate_without_filter filter-in-on
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='pick_id', incremental_predicates=["DBT_INTERNAL_DEST.picked_at >= current_date - interval 3 day"]) }}
select pick_id, picked_at from {{ source('raw', 'picks') }}

-- model: predicate_too_narrow filter-in-on
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='pick_id', incremental_predicates=["DBT_INTERNAL_DEST.picked_at >= current_date - interval 3 day"]) }}
select pick_id, picked_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= current_date - interval 9 day {% endif %}

-- model: day_skipped coarse-watermark
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='picked_on') }}
select cast(picked_at as date) as picked_on, sum(kg) as kg from {{ source('raw', 'picks') }}
{% if is_incremental() %} where cast(picked_at as date) > (select max(picked_on) from {{ this }}) {% endif %}
group by 1

-- model: rows_of_day_skipped coarse-watermark
{{ config(materialized='incremental', incremental_strategy='append') }}
select pick_id, cast(picked_at as date) as picked_on from {{ source('raw', 'picks') }}
{% if is_incremental() %} where cast(picked_at as date) > (select max(picked_on) from {{ this }}) {% endif %}

-- model: copy_by_key sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='pick_id') }}
select pick_id, kg, picked_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(picked_at) from {{ this }}) {% endif %}

-- model: copy_inclusive sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='pick_id') }}
select pick_id, kg, picked_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= (select coalesce(max(picked_at), date '1900-01-01') from {{ this }}) {% endif %}

-- model: copy_look_back sound
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='pick_id') }}
select pick_id, kg, picked_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= (select max(picked_at) - interval 3 day from {{ this }}) {% endif %}

-- model: copy_by_clock sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='pick_id') }}
select pick_id, kg, picked_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= current_date - interval 3 day {% endif %}

-- model: copy_everything sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='pick_id') }}
select pick_id, kg from {{ source('raw', 'picks') }}

-- model: copy_with_load_time sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='pick_id') }}
select pick_id, picked_at, localtimestamp as loaded_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(picked_at) from {{ this }}) {% endif %}

-- model: append_new sound
{{ config(materialized='incremental', incremental_strategy='append') }}
select pick_id, picked_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(picked_at) from {{ this }}) {% endif %}

-- model: append_by_id sound
{{ config(materialized='incremental') }}
select pick_id, kg from {{ source('raw', 'picks') }}
{% if is_incremental() %} where pick_id > (select max(pick_id) from {{ this }}) {% endif %}

-- model: append_unless_stored sound
{{ config(materialized='incremental', incremental_strategy='append') }}
select p.pick_id, p.picked_at from {{ source('raw', 'picks') }} p
{% if is_incremental() %} where p.picked_at >= current_date - interval 3 day and not exists (select 1 from {{ this }} t where t.pick_id = p.pick_id) {% endif %}

-- model: append_not_in sound
{{ config(materialized='incremental', incremental_strategy='append') }}
select pick_id, kg from {{ source('raw', 'picks') }}
{% if is_incremental() %} where pick_id not in (select pick_id from {{ this }}) {% endif %}

-- model: totals_from_all_rows sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='tree_id') }}
select tree_id, sum(kg) as kg from {{ source('raw', 'picks') }} group by tree_id

-- model: groups_replaced_whole sound
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='tree_id') }}
select tree_id, grade, sum(kg) as kg from {{ source('raw', 'picks') }} group by tree_id, grade

-- model: last_seen sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='tree_id') }}
select tree_id, max(picked_at) as last_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(last_at) from {{ this }}) {% endif %}
group by tree_id

-- model: latest_row sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='tree_id') }}
select tree_id, kg, picked_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(picked_at) from {{ this }}) {% endif %}
qualify row_number() over (partition by tree_id order by picked_at desc, pick_id desc) = 1

-- model: latest_row_replaced sound
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='tree_id') }}
select tree_id, kg, picked_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(picked_at) from {{ this }}) {% endif %}
qualify row_number() over (partition by tree_id order by picked_at desc, pick_id desc) = 1

-- model: first_seen_kept sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='tree_id', merge_exclude_columns=['first_at']) }}
select tree_id, min(picked_at) as first_at, max(picked_at) as last_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(last_at) from {{ this }}) {% endif %}
group by tree_id

-- model: first_seen_not_listed sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='tree_id', merge_update_columns=['last_at']) }}
select tree_id, min(picked_at) as first_at, max(picked_at) as last_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at > (select max(last_at) from {{ this }}) {% endif %}
group by tree_id

-- model: days_from_last_day sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='picked_on') }}
select cast(picked_at as date) as picked_on, sum(kg) as kg from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= (select max(picked_on) from {{ this }}) {% endif %}
group by 1

-- model: days_by_clock sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key=['picked_on', 'tree_id']) }}
select cast(picked_at as date) as picked_on, tree_id, sum(kg) as kg from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= current_date - interval 3 day {% endif %}
group by 1, 2

-- model: days_by_truncated_time sound
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='picked_on') }}
select cast(picked_at as date) as picked_on, count(*) as picks from {{ source('raw', 'picks') }}
{% if is_incremental() %} where cast(picked_at as date) >= localtimestamp - interval 3 day {% endif %}
group by 1

-- model: hours_by_day sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='picked_hour') }}
select date_trunc('hour', picked_at) as picked_hour, sum(kg) as kg from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= current_date - interval 1 day {% endif %}
group by 1

-- model: months_by_month sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='picked_month') }}
select date_trunc('month', picked_at) as picked_month, sum(kg) as kg from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= date_trunc('month', current_date - interval 3 day) {% endif %}
group by 1

-- model: months_from_last_month sound
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='picked_month') }}
select date_trunc('month', picked_at) as picked_month, avg(kg) as mean_kg from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= (select max(picked_month) from {{ this }}) {% endif %}
group by 1

-- model: days_filtered_after sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='picked_on') }}
with days as (select cast(picked_at as date) as picked_on, sum(kg) as kg from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= localtimestamp - interval 9 day {% endif %} group by 1)
select * from days {% if is_incremental() %} where picked_on >= current_date - interval 3 day {% endif %}

-- model: trees_read_again sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='tree_id') }}
select tree_id, sum(kg) as kg, max(picked_at) as last_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where tree_id in (select tree_id from {{ source('raw', 'picks') }} where picked_at > (select max(last_at) from {{ this }})) {% endif %}
group by tree_id

-- model: trees_joined_again sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='tree_id') }}
with touched as (select distinct tree_id from {{ source('raw', 'picks') }} {% if is_incremental() %} where picked_at > (select max(last_at) from {{ this }}) {% endif %})
select p.tree_id, sum(p.kg) as kg, max(p.picked_at) as last_at from {{ source('raw', 'picks') }} p join touched on touched.tree_id = p.tree_id group by 1

-- model: rows_of_trees_again sound
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='tree_id') }}
select pick_id, tree_id, picked_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where tree_id in (select tree_id from {{ source('raw', 'picks') }} where picked_at > (select max(picked_at) from {{ this }})) {% endif %}

-- model: whole_days_replaced sound
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='picked_on') }}
select cast(picked_at as date) as picked_on, pick_id, kg from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= (select max(picked_on) from {{ this }}) {% endif %}

-- model: numbered_before_filter sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='pick_id') }}
select * from (select pick_id, picked_at, row_number() over (partition by tree_id order by picked_at, pick_id) as nth from {{ source('raw', 'picks') }})
{% if is_incremental() %} where picked_at > (select max(picked_at) from {{ this }}) {% endif %}

-- model: share_of_day sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='pick_id') }}
select pick_id, count(*) over (partition by cast(picked_at as date)) as picks_that_day from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= current_date - interval 2 day {% endif %}

-- model: predicate_like_filter sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='pick_id', incremental_predicates=["DBT_INTERNAL_DEST.picked_at >= current_date - interval 3 day"]) }}
select pick_id, picked_at from {{ source('raw', 'picks') }}
{% if is_incremental() %} where picked_at >= current_date - interval 3 day {% endif %}

-- model: looked_up sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='pick_id') }}
select p.pick_id, p.picked_at, t.field from {{ source('raw', 'picks') }} p left join {{ source('raw', 'trees') }} t on t.tree_id = p.tree_id
{% if is_incremental() %} where p.picked_at > (select max(picked_at) from {{ this }}) {% endif %}

-- model: totals_added_up sound
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='tree_id') }}
with fresh as (select tree_id, count(*) as picks, max(picked_at) as last_at from {{ source('raw', 'picks') }} {% if is_incremental() %} where picked_at > (select max(last_at) from {{ this }}) {% endif %} group by 1)
select f.tree_id, f.last_at, f.picks {% if is_incremental() %} + coalesce(t.picks, 0) {% endif %} as picks from fresh f
{% if is_incremental() %} left join {{ this }} t on t.tree_id = f.tree_id {% endif %}
