-- regexp_replace changes the first match alone.
CREATE TABLE log (id INTEGER, day DATE, line VARCHAR);
INSERT INTO log VALUES (1, '2024-01-31', 'a1b22'), (2, '2024-03-01', 'none');
SELECT id, date_diff('month', day, DATE '2024-02-01'), CAST(day + INTERVAL 1 MONTH AS DATE), strftime(day, '%d/%m/%Y'),
  regexp_replace(line, '[0-9]+', '#'), regexp_replace(line, '[0-9]+', '#', 'g'), regexp_extract(line, '[0-9]+'), concat(line, NULL)
FROM log;
----
-- 1, 1, 2024-02-29, "31/01/2024", "a#b22", "a#b#", "1", "a1b22"
-- 2, -1, 2024-04-01, "01/03/2024", "none", "none", "", "none"
