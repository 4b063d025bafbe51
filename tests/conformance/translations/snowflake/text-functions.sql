CREATE TABLE label (id INT, body VARCHAR);
INSERT INTO label VALUES (1, '  ab-12-cd '), (2, 'x'), (3, NULL);
SELECT id, UPPER(TRIM(body)), SPLIT_PART(body, '-', 2), LEFT(TRIM(body), 2), RIGHT(body, 3), SUBSTR(body, -3, 2),
  LPAD(id, 3, '0'), CHARINDEX('-', body), REGEXP_REPLACE(body, '[0-9]', '#'), body ILIKE '%AB%', body RLIKE '[a-z]'
FROM label;
----
-- 1, "AB-12-CD", "12", "ab", "cd ", "cd", "001", 5, "  ab-##-cd ", true, false
-- 2, "X", "", "x", "x", "", "002", 0, "x", false, true
-- 3, null, null, null, null, null, "003", null, null, null, null
