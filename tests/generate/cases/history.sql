-- generate: --target price --source price_log --key jar --latest-by changed_on --scd2 --deleted-when gone
-- 1 changes twice, 2 repeats its value, 3 is deleted and then has a late row, 4 is late, and 5 changes to NULL.
CREATE TABLE price (jar INT NOT NULL, cents INT, valid_from DATE, valid_to DATE, is_current BOOLEAN);
CREATE TABLE price_log (jar INT, cents INT, changed_on DATE, gone BOOLEAN);
INSERT INTO price_log VALUES (1, 10, '2025-01-02', FALSE), (2, 20, '2025-01-02', NULL), (3, 30, '2025-01-02', FALSE),
  (4, 40, '2025-01-02', FALSE), (5, 50, '2025-01-02', FALSE);
SELECT 'merge';
DELETE FROM price_log;
INSERT INTO price_log VALUES (1, 11, '2025-01-03', FALSE), (1, 12, '2025-01-04', FALSE), (2, 20, '2025-01-04', FALSE),
  (3, NULL, '2025-01-05', TRUE), (4, 41, '2025-01-01', FALSE), (5, NULL, '2025-01-04', FALSE), (6, 60, '2025-01-04', TRUE);
SELECT 'merge';
SELECT 'merge';
DELETE FROM price_log;
INSERT INTO price_log VALUES (1, 13, '2025-01-06', FALSE), (3, 31, '2025-01-04', FALSE);
SELECT 'merge';
SELECT jar, cents, EXTRACT(DAY FROM valid_from), EXTRACT(DAY FROM valid_to), CASE WHEN is_current THEN 1 ELSE 0 END FROM price;
----
1 | 10 | 2 | 4 | 0
1 | 12 | 4 | 6 | 0
1 | 13 | 6 | NULL | 1
2 | 20 | 2 | NULL | 1
3 | 30 | 2 | 5 | 0
4 | 40 | 2 | NULL | 1
5 | 50 | 2 | 4 | 0
5 | NULL | 4 | NULL | 1
