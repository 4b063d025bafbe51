CREATE TABLE memo (id INT, body VARCHAR);
INSERT INTO memo VALUES (1, 'it\'s'), (2, 'C:\\new'), (3, 'a\tb\nc'), (4, $$raw \n 'x'$$), (5, 'caf\u00e9; -- no');
SELECT id, body, LENGTH(body), body LIKE '%\\%' FROM memo;
----
-- 1, "it's", 4, false
-- 2, "C:\\new", 6, true
-- 3, "a\tb\nc", 5, false
-- 4, "raw \\n 'x'", 10, true
-- 5, "café; -- no", 11, false
