-- Both sides of the swap read the old row.
CREATE TABLE route (id int, origin text, goal text, stops int DEFAULT 2);
INSERT INTO route VALUES (1, 'a', 'b', 9);
MERGE INTO route t USING (VALUES (1), (2)) s (id) ON t.id = s.id
WHEN MATCHED THEN UPDATE SET (origin, goal) = (t.goal, t.origin), stops = DEFAULT
WHEN NOT MATCHED THEN INSERT DEFAULT VALUES;
SELECT * FROM route;
----
-- 1, "b", "a", 2
-- null, null, null, 2
