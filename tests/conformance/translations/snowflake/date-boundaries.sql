-- DATEDIFF counts boundaries crossed. DATEADD clips to the month's end, and ADD_MONTHS keeps it.
CREATE TABLE trip (id INT, sailed TIMESTAMP_NTZ, landed TIMESTAMP_NTZ, due DATE);
INSERT INTO trip VALUES (1, '2023-12-31 23:59:00', '2024-01-01 00:01:00', '2024-01-31'),
  (2, '2024-03-10 10:30:00', '2024-02-29 11:00:00', '2024-02-29');
SELECT id, DATEDIFF(year, sailed, landed), DATEDIFF(month, sailed, landed), DATEDIFF('day', sailed, landed),
  DATEDIFF(hour, sailed, landed), DATEADD(month, 1, due), ADD_MONTHS(due, 1), due + 1, due - sailed::DATE,
  DATE_TRUNC('month', due)::VARCHAR
FROM trip;
----
-- 1, 1, 1, 1, 1, 2024-02-29, 2024-02-29, 2024-02-01, 31, "2024-01-01"
-- 2, 0, -1, -10, -239, 2024-03-29, 2024-03-31, 2024-03-01, -10, "2024-02-01"
