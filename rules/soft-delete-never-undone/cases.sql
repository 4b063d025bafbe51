-- case: nothing sets the flag back
-- mergelint: dialect bigquery
MERGE INTO hive t USING census s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET frames = s.frames
WHEN NOT MATCHED THEN INSERT (id, frames, is_deleted) VALUES (s.id, s.frames, FALSE)
WHEN NOT MATCHED BY SOURCE THEN UPDATE SET is_deleted = TRUE; -- expect: warning witness "stays marked as gone"

-- case: only a change sets it back
-- mergelint: dialect bigquery
MERGE INTO hive t USING census s ON t.id = s.id
WHEN MATCHED AND t.frames IS DISTINCT FROM s.frames THEN UPDATE SET frames = s.frames, deleted_at = NULL
WHEN NOT MATCHED THEN INSERT (id, frames) VALUES (s.id, s.frames)
WHEN NOT MATCHED BY SOURCE THEN UPDATE SET deleted_at = CURRENT_TIMESTAMP(); -- expect: warning witness "unless something else"

-- case: the guard reads the mark
-- mergelint: dialect bigquery
MERGE INTO hive t USING census s ON t.id = s.id
WHEN MATCHED AND (t.frames IS DISTINCT FROM s.frames OR t.is_deleted) THEN UPDATE SET frames = s.frames, is_deleted = FALSE
WHEN NOT MATCHED THEN INSERT (id, frames, is_deleted) VALUES (s.id, s.frames, FALSE)
WHEN NOT MATCHED BY SOURCE THEN UPDATE SET is_deleted = TRUE;

-- case: a marked row does not match
-- mergelint: dialect bigquery
MERGE INTO hive t USING census s ON t.id = s.id AND NOT t.is_deleted
WHEN NOT MATCHED THEN INSERT (id, frames, is_deleted) VALUES (s.id, s.frames, FALSE)
WHEN NOT MATCHED BY SOURCE THEN UPDATE SET is_deleted = TRUE;

-- case: the source's own state decides
-- mergelint: dialect bigquery
MERGE INTO hive t USING census s ON t.id = s.id
WHEN MATCHED AND s.state = 'lost' THEN UPDATE SET frames = s.frames, is_deleted = TRUE
WHEN MATCHED AND s.state <> 'lost' THEN UPDATE SET frames = s.frames, is_deleted = FALSE
WHEN NOT MATCHED THEN INSERT (id, frames, is_deleted) VALUES (s.id, s.frames, FALSE)
WHEN NOT MATCHED BY SOURCE THEN UPDATE SET is_deleted = TRUE;
