-- snowflake
CREATE SCHEMA landing;
CREATE TABLE crate (id INT);
CREATE TABLE archive.crate (id INT);
INSERT INTO landing.crate VALUES (1);
DROP TABLE IF EXISTS other.crate;
SELECT (SELECT COUNT(*) FROM crate), (SELECT COUNT(*) FROM archive.crate);
----
1 | 0

-- A handler runs only after a failure.
BEGIN
  INSERT INTO crate VALUES (2);
EXCEPTION WHEN OTHER THEN
  DELETE FROM crate;
END;
SELECT COUNT(*) FROM crate;
----
2
