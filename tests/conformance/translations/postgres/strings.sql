-- A backslash is plain in a text, escapes in E'', and escapes in LIKE.
CREATE TABLE memo (id int, body text);
INSERT INTO memo VALUES (1, 'C:\new\'), (2, E'a\tb'), (3, $q$it's$q$), (4, 'a_b'), (5, 'o''k');
SELECT id, body, length(body), body LIKE 'a\_b', substring(body FROM 0 FOR 3), body ~ '^a' FROM memo;
----
-- 1, "C:\\new\\", 7, false, "C:", false
-- 2, "a\tb", 3, false, "a\t", true
-- 3, "it's", 4, false, "it", false
-- 4, "a_b", 3, true, "a_", true
-- 5, "o'k", 3, false, "o'", false
