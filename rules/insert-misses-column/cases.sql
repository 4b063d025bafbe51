-- case: one column
-- fixed: (id, frames, queen, mites) VALUES (s.id, s.frames, s.queen, s.mites)
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET frames = s.frames, queen = s.queen, mites = s.mites
WHEN NOT MATCHED THEN INSERT (id, frames, queen) VALUES (s.id, s.frames, s.queen); -- expect: warning witness unsafe "mites"

-- case: a time of change
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET frames = s.frames, queen = s.queen, updated_at = s.updated_at
WHEN NOT MATCHED THEN INSERT (id, frames, queen) VALUES (s.id, s.frames, s.queen);

-- case: the INSERT only opens the row
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET frames = s.frames, queen = s.queen, mites = s.mites
WHEN NOT MATCHED THEN INSERT (id, frames) VALUES (s.id, s.frames);

-- case: the guard has seen to it
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET frames = s.frames, queen = s.queen, mites = s.mites
WHEN NOT MATCHED AND s.mites IS NULL THEN INSERT (id, frames, queen) VALUES (s.id, s.frames, s.queen);

-- case: new rows have no such time yet
MERGE INTO hive t USING inspection s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET frames = s.frames, queen = s.queen, swarmed_at = s.swarmed_at
WHEN NOT MATCHED AND s.state = 'new' THEN INSERT (id, frames, queen) VALUES (s.id, s.frames, s.queen);
