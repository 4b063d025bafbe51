CREATE TABLE seen (id INT);
CREATE TABLE batch (id INT);
INSERT INTO seen VALUES (1), (1), (NULL);
INSERT INTO batch VALUES (1), (2), (NULL);
INSERT INTO seen SELECT b.id + 10 FROM batch b LEFT SEMI JOIN seen s ON s.id = b.id;
INSERT INTO seen SELECT b.id FROM batch b LEFT ANTI JOIN seen s ON s.id = b.id;
SELECT id FROM seen ORDER BY id;
---- in order
-- null
-- null
-- 1
-- 1
-- 2
-- 11
