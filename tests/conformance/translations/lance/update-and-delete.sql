CREATE TABLE sample (id bigint, label varchar);
INSERT INTO sample VALUES (1, 'cat_1'), (2, 'catx1'), (3, NULL), (4, 'dog');
UPDATE sample SET label = upper(label) WHERE label LIKE 'cat!_%' ESCAPE '!';
DELETE FROM sample WHERE NOT regexp_like(lower(label), 'at');
SELECT * FROM sample;
----
-- 1, "CAT_1"
-- 2, "catx1"
-- 3, null
