-- datediff takes the end first, and with a unit it counts whole units.
CREATE TABLE lease (id INT, began DATE, ended DATE) PARTITIONED BY (began);
INSERT INTO lease VALUES (1, DATE'2024-01-20', DATE'2024-03-05'), (2, '2024-02-29', '2024-02-01');
SELECT id, datediff(ended, began), timestampdiff(MONTH, began, ended), date_add(began, 10), date_sub(began, 20),
  add_months(began, 1), trunc(ended, 'MM'), date_format(began, 'yyyy/MM/dd'), dayofweek(began), last_day(began)
FROM lease;
----
-- 1, 45, 1, 2024-01-30, 2023-12-31, 2024-02-20, 2024-03-01, "2024/01/20", 7, 2024-01-31
-- 2, -28, 0, 2024-03-10, 2024-02-09, 2024-03-29, 2024-02-01, "2024/02/29", 5, 2024-02-29
