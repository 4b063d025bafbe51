-- Trailing blanks do not count in a comparison, but case does.
CREATE TABLE port (code VARCHAR(10), calls INT);
INSERT INTO port VALUES ('cork ', 1), ('VIGO', 1);
MERGE INTO port USING (SELECT 'cork'::VARCHAR AS code UNION ALL SELECT 'vigo') s ON port.code = s.code
WHEN MATCHED THEN UPDATE SET calls = port.calls + 1
WHEN NOT MATCHED THEN INSERT VALUES (s.code, 0);
SELECT * FROM port;
----
-- "cork ", 2
-- "VIGO", 1
-- "vigo", 0
