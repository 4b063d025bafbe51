-- generate: --target berth --source berth_news --key berth_no --latest-by revision
-- 1 has a NULL revision beside others, 2 is late, 3 ties, 4 has only NULL, and 5 is stored with NULL.
CREATE TABLE berth (berth_no INT NOT NULL, vessel VARCHAR(20), revision INT);
CREATE TABLE berth_news (berth_no INT, vessel VARCHAR(20), revision INT);
INSERT INTO berth VALUES (1, 'old', 1), (2, 'stays', 7), (5, 'old', NULL), (6, 'stays', 1);
INSERT INTO berth_news VALUES (1, 'ninth', 9), (1, 'tenth', 10), (1, 'undated', NULL), (2, 'late', 6), (3, 'a', 2),
  (3, 'b', 2), (4, 'undated', NULL), (5, 'dated', 1), (6, 'undated', NULL);
SELECT 'merge';
SELECT 'merge';
SELECT berth_no, vessel, revision FROM berth;
----
1 | tenth | 10
2 | stays | 7
3 | b | 2
4 | undated | NULL
5 | dated | 1
6 | stays | 1
