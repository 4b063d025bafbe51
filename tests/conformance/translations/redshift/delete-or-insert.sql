CREATE TABLE toggle (id INT PRIMARY KEY, note VARCHAR(10) DEFAULT 'on');
INSERT INTO toggle VALUES (1, 'a'), (2, 'b'), (2, 'twin');
CREATE TEMP TABLE press AS SELECT 1 AS id UNION ALL SELECT 3;
BEGIN;
MERGE INTO toggle USING press p ON toggle.id = p.id
WHEN MATCHED THEN DELETE
WHEN NOT MATCHED THEN INSERT (id) VALUES (p.id);
END;
SELECT * FROM toggle;
----
-- 2, "b"
-- 2, "twin"
-- 3, "on"
