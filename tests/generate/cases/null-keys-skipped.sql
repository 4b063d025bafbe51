-- generate: --target toll --source toll_news --key road,lane --skip-null-keys
CREATE TABLE toll (road INT, lane INT, cents INT);
CREATE TABLE toll_news (road INT, lane INT, cents INT);
INSERT INTO toll_news VALUES (1, NULL, 20), (NULL, 1, 30), (1, 1, 40);
SELECT 'merge';
SELECT road, lane, cents FROM toll;
----
1 | 1 | 40
