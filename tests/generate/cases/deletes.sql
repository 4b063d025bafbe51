-- generate: --target berth --source berth_log --key berth_no --latest-by revision --deleted-when op=D,X
-- 1 is deleted, 2 comes back, 3 has a late delete, 4 was never stored, 5 has no operation, and 6 ties with its delete.
CREATE TABLE berth (berth_no INT NOT NULL, vessel VARCHAR(20), revision INT);
CREATE TABLE berth_log (berth_no INT, vessel VARCHAR(20), revision INT, op VARCHAR(1));
INSERT INTO berth VALUES (1, 'old', 1), (2, 'old', 1), (3, 'stays', 5), (6, 'old', 1);
INSERT INTO berth_log VALUES (1, 'new', 2, 'U'), (1, NULL, 3, 'D'), (2, NULL, 2, 'D'), (2, 'back', 3, 'I'), (3, NULL, 4, 'D'),
  (4, 'brief', 1, 'I'), (4, NULL, 2, 'X'), (5, 'new', 1, NULL), (6, 'new', 2, 'U'), (6, 'new', 2, 'D');
SELECT 'merge';
SELECT 'merge';
SELECT berth_no, vessel, revision FROM berth;
----
2 | back | 3
3 | stays | 5
5 | new | 1
