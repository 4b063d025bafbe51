CREATE TABLE haul (port VARCHAR, boat VARCHAR, kg INTEGER, day DATE);
INSERT INTO haul VALUES ('a', 'x', 1, '2024-01-01'), ('a', 'y', 2, '2024-01-02'), ('b', 'z', 4, '2024-01-01');
WITH slim AS (SELECT * EXCLUDE (day) FROM haul)
SELECT port, sum(kg) AS total, arg_max(boat, kg) AS best, string_agg(boat, '/' ORDER BY boat DESC) AS boats
FROM slim GROUP BY ALL ORDER BY total DESC;
---- in order
-- "b", 4, "z", "z"
-- "a", 3, "y", "y/x"
