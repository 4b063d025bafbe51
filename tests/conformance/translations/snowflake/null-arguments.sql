-- CONCAT, CONCAT_WS, GREATEST and LEAST give NULL for one NULL argument.
CREATE TABLE crew (id INT, given VARCHAR, family VARCHAR, a INT, b INT);
INSERT INTO crew VALUES (1, 'Ada', 'Byrne', 1, 2), (2, 'Cy', NULL, NULL, 3);
SELECT id, CONCAT(given, ' ', family), CONCAT_WS('-', given, family), GREATEST(a, b), LEAST(a, b, 0),
  GREATEST_IGNORE_NULLS(a, b), given || id
FROM crew;
----
-- 1, "Ada Byrne", "Ada-Byrne", 2, 0, 2, "Ada1"
-- 2, null, null, null, null, 3, "Cy2"
