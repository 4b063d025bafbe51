CREATE TABLE sent (port text, n int);
CREATE TABLE received (port text, m int);
INSERT INTO sent VALUES ('a', 1), ('a', 5), ('b', 2);
INSERT INTO received VALUES ('a', 3), ('c', 4);
CREATE VIEW traffic (port, large, total) AS
SELECT port, count(*) FILTER (WHERE n > 1), sum(m) FROM sent FULL JOIN received USING (port) GROUP BY port;
SELECT * FROM traffic ORDER BY total DESC OFFSET 0 LIMIT 2;
---- in order
-- "b", 1, null
-- "a", 1, 6
