CREATE TABLE mast (id INTEGER);
MERGE INTO mast USING read_parquet('masts.parquet') s ON mast.id = s.id
WHEN MATCHED THEN DELETE;
---- refused: read_parquet
