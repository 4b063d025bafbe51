-- generate: --target berth --source berth_news --key berth_no --latest-by batch,line_no --changed-only
CREATE TABLE berth (berth_no INT NOT NULL, vessel VARCHAR(20), batch INT, line_no INT);
CREATE TABLE berth_news (berth_no INT, vessel VARCHAR(20), batch INT, line_no INT);
INSERT INTO berth VALUES (1, 'old', 1, 9), (2, 'stays', 2, 5), (3, 'old', 2, 5), (4, 'old', NULL, 9), (5, 'stays', 2, 1);
INSERT INTO berth_news VALUES (1, 'new', 2, 1), (1, 'older', 1, 10), (2, 'late', 2, 4), (3, 'new', 2, 6), (4, 'new', 1, 1),
  (5, 'late', 1, 9);
SELECT 'merge';
SELECT berth_no, vessel FROM berth;
----
1 | new
2 | stays
3 | new
4 | new
5 | stays
