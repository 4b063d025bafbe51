-- case: the source has no range
-- mergelint: dialect bigquery
-- fixed: WHEN NOT MATCHED AND s.taken_on BETWEEN '2025-05-01' AND '2025-05-31' THEN
MERGE yield t USING harvest s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.taken_on BETWEEN '2025-05-01' AND '2025-05-31' THEN DELETE -- expect: witness unsafe
WHEN NOT MATCHED THEN INSERT (taken_on, kilos) VALUES (s.taken_on, s.kilos);

-- case: the source's is a day longer
-- mergelint: dialect bigquery
MERGE yield t USING (SELECT * FROM harvest WHERE taken_on >= DATE_SUB(CURRENT_DATE(), INTERVAL 3 DAY)) s ON 1 = 0
WHEN NOT MATCHED BY SOURCE AND t.taken_on > DATE_SUB(CURRENT_DATE(), INTERVAL 3 DAY) THEN DELETE -- expect: unsafe
WHEN NOT MATCHED THEN INSERT ROW;

-- case: a function of the column
-- mergelint: dialect bigquery
-- fixed: WHEN NOT MATCHED AND DATE(taken_at) = DATE '2025-05-01' THEN
CREATE TABLE yield (taken_at TIMESTAMP, kilos INT64);
CREATE TABLE harvest (taken_at TIMESTAMP, kilos INT64);
MERGE yield t USING (SELECT * FROM harvest) ON FALSE
WHEN NOT MATCHED BY SOURCE AND DATE(t.taken_at) = DATE '2025-05-01' THEN DELETE -- expect: witness unsafe
WHEN NOT MATCHED THEN INSERT ROW;

-- case: the ranges agree
-- mergelint: dialect bigquery
MERGE yield t USING (SELECT * FROM harvest WHERE taken_on = '2025-05-02') s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.taken_on IN ('2025-05-01', '2025-05-02') THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;

-- case: they agree through a GROUP BY
-- mergelint: dialect bigquery
MERGE yield t
USING (SELECT DATE(taken_at) AS taken_on, SUM(kilos) AS kilos FROM harvest WHERE DATE(taken_at) >= '2025-05-01' GROUP BY 1) s
ON FALSE WHEN NOT MATCHED BY SOURCE AND t.taken_on >= '2025-05-01' THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;

-- case: the source filters the time that the day is taken from
-- mergelint: dialect bigquery
MERGE yield t USING (SELECT DATE(taken_at) AS taken_on FROM harvest WHERE taken_at >= TIMESTAMP '2025-05-01') s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.taken_on >= DATE '2025-05-01' THEN DELETE
WHEN NOT MATCHED THEN INSERT (taken_on) VALUES (s.taken_on);

-- case: the range is a variable
-- mergelint: dialect bigquery
DECLARE days ARRAY<DATE>;
MERGE yield t USING harvest s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.taken_on IN UNNEST(days) THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;

-- case: the source's is
-- mergelint: dialect bigquery
MERGE yield t USING (SELECT * FROM harvest WHERE taken_on = @day) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.taken_on >= '2025-05-01' THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;

-- case: all is replaced
-- mergelint: dialect bigquery
MERGE yield t USING harvest s ON FALSE WHEN NOT MATCHED BY SOURCE THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;

-- case: a key is compared
-- mergelint: dialect bigquery
MERGE yield t USING harvest s ON t.harvest_id = s.harvest_id
WHEN NOT MATCHED BY SOURCE AND t.taken_on >= '2025-05-01' THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;

-- case: today and yesterday are replaced and selected
-- file: mergelint.toml
-- file: dbt_project.yml
name: quay
profile: quay
-- file: profiles.yml
quay: {target: dev, outputs: {dev: {type: bigquery}}}
-- file: models/landings.sql
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'landed_on', 'data_type': 'date'},
          partitions=['current_date', 'date_sub(current_date, interval 1 day)']) }}
select berth_id, landed_on from landing
{% if is_incremental() %} where landed_on >= date_sub(current_date, interval 1 day) {% endif %}

-- case: a week is selected, and two days are replaced
-- file: mergelint.toml
-- file: dbt_project.yml
name: quay
profile: quay
-- file: profiles.yml
quay: {target: dev, outputs: {dev: {type: bigquery}}}
-- file: models/landings.sql
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'landed_on', 'data_type': 'date'},
          partitions=['current_date', 'date_sub(current_date, interval 1 day)']) }} -- expect: warning witness
select berth_id, landed_on from landing
{% if is_incremental() %} where landed_on >= date_sub(current_date, interval 7 day) {% endif %}

-- case: a correction by hand
-- mergelint: dialect tsql
DELETE FROM tariff WHERE kind = 1 AND town LIKE '%ly'; -- expect: info "runs once"
INSERT INTO tariff (kind, town) VALUES (1, 'Wells');
