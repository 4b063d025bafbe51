-- generate: --target toll --source toll_news --key road,lane --latest-by revision
-- A NULL matches a NULL, so a second run inserts nothing.
CREATE TABLE toll (road INT, lane INT, cents INT, revision INT);
CREATE TABLE toll_news (road INT, lane INT, cents INT, revision INT);
INSERT INTO toll VALUES (1, NULL, 10, 1), (1, 1, 11, 1);
INSERT INTO toll_news VALUES (1, NULL, 20, 2), (1, NULL, 30, 3), (NULL, NULL, 40, 1);
SELECT 'merge';
SELECT 'merge';
SELECT road, lane, cents FROM toll;
----
1 | NULL | 30
1 | 1 | 11
NULL | NULL | 40
