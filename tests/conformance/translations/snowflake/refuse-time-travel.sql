CREATE TABLE place (id INT);
MERGE INTO place t USING (SELECT * FROM place AT (OFFSET => -60)) s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT VALUES (s.id);
---- refused: :2:
