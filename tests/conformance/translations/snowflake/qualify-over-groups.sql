-- QUALIFY runs after HAVING and before DISTINCT and LIMIT, and reads aliases.
CREATE TABLE haul (port VARCHAR, boat VARCHAR, kg INT);
INSERT INTO haul VALUES ('a', 'x', 5), ('a', 'x', 6), ('a', 'y', 10), ('b', 'z', 11), ('b', 'w', 1), ('c', 'v', 2),
  ('d', 'u', 7), ('e', 'q', 50);
SELECT DISTINCT SUM(kg) AS total, RANK() OVER (PARTITION BY port ORDER BY total DESC) AS place
FROM haul GROUP BY port, boat HAVING total < 40 QUALIFY place = 1 ORDER BY total DESC LIMIT 2;
---- in order
-- 11, 1
-- 7, 1
