-- The end comes first, weeks begin on Sunday, and TIMESTAMP_DIFF counts whole units.
CREATE TABLE stay (id INT64, came DATE, went DATE, opened TIMESTAMP, closed TIMESTAMP);
INSERT stay VALUES (1, '2024-03-02', '2024-03-03', '2024-03-02 23:30:00', '2024-03-03 00:10:00'),
  (2, '2024-01-31', '2024-02-01', '2024-01-31 10:00:00+02', '2024-01-31 10:00:00');
SELECT id, DATE_DIFF(went, came, DAY), DATE_DIFF(went, came, WEEK), DATE_DIFF(went, came, MONTH),
  TIMESTAMP_DIFF(closed, opened, HOUR), DATE_TRUNC(went, WEEK), DATE_ADD(came, INTERVAL 1 MONTH),
  EXTRACT(DAYOFWEEK FROM went), FORMAT_DATE('%Y%m%d', came), PARSE_DATE('%d.%m.%Y', '05.06.2024')
FROM stay;
----
-- 1, 1, 1, 0, 0, 2024-03-03, 2024-04-02, 1, "20240302", 2024-06-05
-- 2, 1, 0, 1, 2, 2024-01-28, 2024-02-29, 5, "20240131", 2024-06-05
