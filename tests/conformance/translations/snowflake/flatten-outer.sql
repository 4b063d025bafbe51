-- OUTER keeps the row whose array is empty or missing.
CREATE TABLE post (id INT, doc VARIANT);
INSERT INTO post SELECT column1, PARSE_JSON(column2) FROM VALUES (1, '{"tags": ["x", "y"]}'), (2, '{"tags": []}'), (3, '{}');
SELECT p.id, f.index, f.value::VARCHAR FROM post p, LATERAL FLATTEN(INPUT => p.doc, PATH => 'tags', OUTER => TRUE) f;
----
-- 1, 0, "x"
-- 1, 1, "y"
-- 2, null, null
-- 3, null, null
