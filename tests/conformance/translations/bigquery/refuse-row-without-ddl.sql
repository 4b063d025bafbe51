MERGE berth t USING survey s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT ROW;
---- refused: :2:
