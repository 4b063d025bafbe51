CREATE TABLE buoy (id integer, colour varchar) WITH (sorted_by = ARRAY['id']);
INSERT INTO buoy VALUES (1, 'old');
MERGE INTO buoy t
USING (
  SELECT id, max_by(colour, revision) AS colour
  FROM (VALUES (1, 'red', 1), (1, NULL, 2), (2, 'blue', 3), (2, 'grey', NULL)) AS r (id, colour, revision)
  GROUP BY id
) s ON t.id = s.id
WHEN MATCHED AND t.colour IS DISTINCT FROM s.colour THEN UPDATE SET colour = s.colour
WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.colour);
SELECT * FROM buoy;
----
-- 1, null
-- 2, "blue"
