-- generate: --target vessel --source inbox_stream --key id --variant body --latest-by revision --no-deletes
-- only: snowflake
-- Purging the inbox deletes nothing.
CREATE TABLE vessel (id INT NOT NULL, revision INT);
CREATE TABLE inbox (body VARIANT);
CREATE STREAM inbox_stream ON TABLE inbox;
INSERT INTO inbox SELECT PARSE_JSON(column1) FROM VALUES ('{"id": 1, "revision": 1}'), ('{"id": 1, "revision": 2}');
SELECT 'merge';
DELETE FROM inbox;
INSERT INTO inbox SELECT PARSE_JSON('{"id": 2, "revision": 1}');
SELECT 'merge';
SELECT id, revision FROM vessel;
----
1 | 2
2 | 1
