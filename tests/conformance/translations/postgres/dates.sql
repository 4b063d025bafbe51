CREATE TABLE lease (id int, began date, days int, signed timestamp);
INSERT INTO lease VALUES (1, '2024-01-31', 30, '2024-01-31 22:15:07'), (2, '2023-12-31', -1, '2023-12-31 00:00:00');
SELECT id, began + days, began + interval '1 month', began - DATE '2024-01-01', signed + days * interval '1 hour',
  extract(dow FROM began), date_trunc('quarter', signed), to_char(signed, 'YYYY-MM-DD HH24:MI'), signed::date
FROM lease;
----
-- 1, 2024-03-01, 2024-02-29, 30, 2024-02-02 04:15:07, 3, 2024-01-01, "2024-01-31 22:15", 2024-01-31
-- 2, 2023-12-30, 2024-01-31, -1, 2023-12-30 23:00:00, 0, 2023-10-01, "2023-12-31 00:00", 2023-12-31
