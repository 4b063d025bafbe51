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

BEGIN
  LET most INT := 0;
  SELECT MAX(id) INTO :most FROM crate;
  DELETE FROM crate WHERE id = :most;
END;
CREATE STREAM moved ON TABLE crate;
SELECT id, HASH(id) = HASH(1), HASH(id) = HASH(2), SYSTEM$CLUSTERING_DEPTH('crate', '(id)'), SYSTEM$STREAM_HAS_DATA('moved')
FROM crate;
----
1 | true | false | 1.00 | false

DECLARE
  step INT DEFAULT 3;
BEGIN
  step := step + 1;
  UPDATE crate SET id = id + :step;
END;
SELECT id FROM crate;
----
5
