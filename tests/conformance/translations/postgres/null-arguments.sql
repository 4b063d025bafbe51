CREATE TABLE crew (id int, given text, family text, a int, b int);
INSERT INTO crew VALUES (1, 'Ada', 'Byrne', 1, 2), (2, 'Cy', NULL, NULL, 3), (3, NULL, NULL, NULL, NULL);
SELECT id, concat(given, family, a), concat_ws('-', given, family), given || family, greatest(a, b), least(a, b, 2) FROM crew;
----
-- 1, "AdaByrne1", "Ada-Byrne", "AdaByrne", 2, 1
-- 2, "Cy", "Cy", null, 3, 2
-- 3, "", "", null, null, 2
