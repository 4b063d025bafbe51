-- An alias can be read by later items and by WHERE, but a column of that name comes first.
CREATE TABLE fare (id INT, net INT);
INSERT INTO fare VALUES (1, 10), (2, 50), (3, 100);
SELECT id, net * 2 AS net, net + 1 AS gross, gross * 10 AS cents FROM fare WHERE gross > 20 AND net < 150;
----
-- 2, 100, 51, 510
-- 3, 200, 101, 1010
