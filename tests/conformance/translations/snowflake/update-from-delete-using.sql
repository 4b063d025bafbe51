CREATE TABLE crate (id INT, kg INT);
CREATE TABLE weighing (id INT, kg INT);
INSERT INTO crate VALUES (1, 1), (2, 2), (3, 3), (NULL, 4);
INSERT INTO weighing VALUES (1, 10), (2, 0), (NULL, 40);
UPDATE crate c SET c.kg = c.kg + w.kg FROM weighing w WHERE w.id = c.id;
DELETE FROM crate USING weighing WHERE weighing.id = crate.id AND weighing.kg = 0;
SELECT * FROM crate;
----
-- 1, 11
-- 3, 3
-- null, 4
