-- date_diff counts whole units, and Sunday is day 7.
CREATE TABLE trip (id integer, sailed timestamp(6), landed timestamp(6));
INSERT INTO trip VALUES (1, TIMESTAMP '2023-12-31 23:59:00', TIMESTAMP '2024-01-01 00:01:00'),
  (2, TIMESTAMP '2024-03-10 10:30:00', TIMESTAMP '2024-01-15 11:00:00');
SELECT id, date_diff('day', sailed, landed), date_diff('month', sailed, landed), date_diff('minute', sailed, landed),
  day_of_week(sailed), date_add('day', id, date(sailed)), date_format(sailed, '%Y-%m-%d %H:%i')
FROM trip;
----
-- 1, 0, 0, 2, 7, 2024-01-01, "2023-12-31 23:59"
-- 2, -54, -1, -79170, 7, 2024-03-12, "2024-03-10 10:30"
