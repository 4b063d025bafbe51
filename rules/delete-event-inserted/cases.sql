-- case: a marker that may be NULL
-- fixed: WHEN NOT MATCHED AND s.op IS DISTINCT FROM 'D' THEN
MERGE INTO hive t USING event s ON t.hive_id = s.hive_id WHEN MATCHED AND s.op = 'D' THEN DELETE
WHEN NOT MATCHED THEN INSERT (hive_id) VALUES (s.hive_id); -- expect: witness unsafe

-- case: a marker from a template, which no fix may write down
{% set marker = "'D'" %}
MERGE INTO hive t USING event s ON t.hive_id = s.hive_id WHEN MATCHED AND s.op = {{ marker }} THEN DELETE
WHEN NOT MATCHED THEN INSERT (hive_id) VALUES (s.hive_id); -- expect: witness no-fix

-- case: a flag, and a test of the version beside it
-- fixed: WHEN NOT MATCHED AND NOT COALESCE(s.gone, FALSE) THEN
MERGE INTO hive t USING event s ON t.hive_id = s.hive_id WHEN MATCHED AND s.gone AND s.seq > t.seq THEN DELETE
WHEN NOT MATCHED THEN INSERT (hive_id) VALUES (s.hive_id); -- expect: witness unsafe

-- case: the guard misses one of the markers
-- mergelint: dialect tsql
MERGE INTO hive t USING event s ON t.hive_id = s.hive_id WHEN MATCHED AND s.op IN ('D', 'X') THEN DELETE
WHEN NOT MATCHED AND s.op <> 'D' THEN INSERT (hive_id) VALUES (s.hive_id); -- expect: witness unsafe

-- case: the deletes are what the first clause leaves
-- fixed: WHEN NOT MATCHED AND s.op <> 'D' THEN
MERGE INTO hive t USING event s ON t.hive_id = s.hive_id
WHEN MATCHED AND s.op <> 'D' THEN UPDATE SET frames = s.frames WHEN MATCHED THEN DELETE
WHEN NOT MATCHED THEN INSERT (hive_id) VALUES (s.hive_id); -- expect: witness unsafe

-- case: DELETE WHERE
-- mergelint: dialect oracle
MERGE INTO hive t USING event s ON (t.hive_id = s.hive_id)
WHEN MATCHED THEN UPDATE SET t.frames = s.frames DELETE WHERE s.op = 'D'
WHEN NOT MATCHED THEN INSERT (hive_id) VALUES (s.hive_id); -- expect: witness unsafe

-- case: guarded
MERGE INTO hive t USING event s ON t.hive_id = s.hive_id WHEN MATCHED AND s.op = 'D' THEN DELETE
WHEN NOT MATCHED AND s.op IN ('I', 'U') THEN INSERT (hive_id) VALUES (s.hive_id);

-- case: guarded through COALESCE
MERGE INTO hive t USING event s ON t.hive_id = s.hive_id WHEN MATCHED AND s.gone = TRUE THEN DELETE
WHEN NOT MATCHED AND NOT COALESCE(s.gone, FALSE) THEN INSERT (hive_id) VALUES (s.hive_id);

-- case: guarded in another spelling
MERGE INTO hive t USING event s ON t.hive_id = s.hive_id WHEN MATCHED AND UPPER(s.op) = 'D' THEN DELETE
WHEN NOT MATCHED AND LOWER(s.op) <> 'd' THEN INSERT (hive_id) VALUES (s.hive_id);

-- case: another flag may tell them
MERGE INTO hive t USING event s ON t.hive_id = s.hive_id WHEN MATCHED AND s.op = 'D' THEN DELETE
WHEN NOT MATCHED AND s.frames IS NOT NULL THEN INSERT (hive_id) VALUES (s.hive_id);

-- case: an earlier clause takes them
-- mergelint: dialect postgres
MERGE INTO hive t USING event s ON t.hive_id = s.hive_id WHEN MATCHED AND s.op = 'D' THEN DELETE
WHEN NOT MATCHED AND s.op = 'D' THEN DO NOTHING WHEN NOT MATCHED THEN INSERT (hive_id) VALUES (s.hive_id);

-- case: a soft delete
MERGE INTO hive t USING event s ON t.hive_id = s.hive_id WHEN MATCHED AND s.op = 'D' THEN UPDATE SET gone = TRUE
WHEN NOT MATCHED THEN INSERT (hive_id) VALUES (s.hive_id);

-- case: the target's row decides
MERGE INTO hive t USING event s ON t.hive_id = s.hive_id WHEN MATCHED AND t.frames + s.frames = 0 THEN DELETE
WHEN NOT MATCHED THEN INSERT (hive_id) VALUES (s.hive_id);

-- case: the deletes are made from the target
MERGE INTO hive t
USING (SELECT hive_id, 'I' AS op FROM census
       UNION ALL SELECT hive_id, 'D' FROM hive WHERE hive_id NOT IN (SELECT hive_id FROM census)) s
ON t.hive_id = s.hive_id WHEN MATCHED AND s.op = 'D' THEN DELETE
WHEN NOT MATCHED THEN INSERT (hive_id) VALUES (s.hive_id);
