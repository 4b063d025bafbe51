CREATE TABLE crew (id integer, given varchar, family varchar, a integer);
INSERT INTO crew VALUES (1, 'Ada', 'Byrne', 1), (2, 'Cy', NULL, NULL);
SELECT id, concat(given, family), concat_ws('-', given, family), greatest(a, 0), if(a > 0, 'yes'), substr(given, -2),
  substr(given, 0), try_cast(given AS integer)
FROM crew ORDER BY a DESC;
---- in order
-- 1, "AdaByrne", "Ada-Byrne", 1, "yes", "da", "", null
-- 2, null, "Cy", null, null, "Cy", "", null
