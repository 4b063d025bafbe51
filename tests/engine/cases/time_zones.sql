-- postgres duckdb
CREATE TABLE sailing (id INT, left_at TIMESTAMPTZ, posted TIMESTAMP);
INSERT INTO sailing VALUES (1, '2025-03-08 20:00:00+00', '2025-03-08 12:00:00');
INSERT INTO sailing VALUES (2, '2025-07-01 03:30:00+00', '2025-07-01 03:30:00');

SELECT id, left_at AT TIME ZONE 'Asia/Kolkata', (posted AT TIME ZONE 'Europe/Oslo') AT TIME ZONE 'UTC' FROM sailing;
----
1 | 2025-03-09 01:30:00 | 2025-03-08 11:00:00
2 | 2025-07-01 09:00:00 | 2025-07-01 01:30:00

SET timezone = 'America/Los_Angeles';

SELECT id, left_at::date, EXTRACT(hour FROM left_at), left_at = posted FROM sailing;
----
1 | 2025-03-08 | 12 | true
2 | 2025-06-30 | 20 | false

SELECT a.id FROM sailing a JOIN sailing b ON a.left_at = b.posted;
----
1

-- The clocks go forward that night.
SELECT (left_at + INTERVAL '1 day')::timestamp, (left_at + INTERVAL '24 hours')::timestamp FROM sailing WHERE id = 1;
----
2025-03-09 12:00:00 | 2025-03-09 13:00:00

SELECT date_trunc('day', left_at)::text FROM sailing;
----
2025-03-08 00:00:00-08
2025-06-30 00:00:00-07

SELECT id FROM sailing WHERE left_at < '2025-07-01' AND left_at > '2025-03-08 20:00:00+00';
----
2
