CREATE TABLE memo (id INT64, body STRING);
INSERT memo VALUES (1, "it's"), (2, r'a\d'), (3, '''two
lines'''), (4, '50\x25'), (5, '500');
# A backslash escapes in LIKE.
SELECT id, body, LENGTH(body), body LIKE r'50\%' FROM memo;
----
-- 1, "it's", 4, false
-- 2, "a\\d", 3, false
-- 3, "two\nlines", 9, false
-- 4, "50%", 3, true
-- 5, "500", 3, false
