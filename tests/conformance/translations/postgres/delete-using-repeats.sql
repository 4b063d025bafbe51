-- Two rows of USING meet one target row, which a MERGE would refuse.
CREATE TABLE net (id int, size int);
CREATE TABLE tear (net_id int, size int);
INSERT INTO net VALUES (1, 1), (2, 2), (3, 3);
INSERT INTO tear VALUES (1, 9), (1, 8), (2, 1);
DELETE FROM net n USING tear t WHERE t.net_id = n.id AND t.size > 5;
UPDATE net n SET size = n.size - t.size FROM tear t WHERE t.net_id = n.id;
SELECT * FROM net;
----
-- 2, 1
-- 3, 3
