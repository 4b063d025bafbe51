-- "name" is a text, though a column is called so too.
CREATE TABLE `cargo hold` (id INT, name STRING, `from` STRING);
INSERT INTO `cargo hold` VALUES (1, "name", 'it\'s'), (2, "say \"hi\"", 'a\\b');
UPDATE `Cargo Hold` SET `FROM` = concat(`from`, "!") WHERE NAME = "name";
SELECT * FROM `cargo hold`;
----
-- 1, "name", "it's!"
-- 2, "say \"hi\"", "a\\b"
