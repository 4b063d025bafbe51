CREATE TABLE tide (id INT, read_at TIMESTAMP_NTZ);
INSERT INTO tide VALUES (1, '2024-01-15 23:30:00'), (2, '2024-07-15 23:30:00');
UPDATE tide SET read_at = CONVERT_TIMEZONE('UTC', 'Europe/Oslo', read_at);
SELECT id, read_at FROM tide;
----
-- 1, 2024-01-16 00:30:00
-- 2, 2024-07-16 01:30:00
