-- The primary key is not enforced, so both copies of a new key are inserted.
CREATE OR REPLACE TRANSIENT TABLE pilot (id INT PRIMARY KEY, name VARCHAR(20) NOT NULL, since DATE) CLUSTER BY (since);
MERGE INTO pilot t USING (VALUES (1, 'Ann'), (1, 'Anne')) s (id, name) ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, name) VALUES (s.id, s.name);
SELECT id, name FROM pilot;
----
-- 1, "Ann"
-- 1, "Anne"
