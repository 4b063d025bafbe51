-- A clause after an unconditional one is accepted, and never runs.
CREATE TABLE gate (id integer, state varchar);
INSERT INTO gate VALUES (1, 'shut'), (2, 'shut');
MERGE INTO gate t USING (VALUES 1, 2) AS s (id) ON t.id = s.id
WHEN MATCHED THEN UPDATE SET state = 'open'
WHEN MATCHED AND s.id = 2 THEN DELETE;
SELECT * FROM gate;
----
-- 1, "open"
-- 2, "open"
