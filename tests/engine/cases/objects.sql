-- snowflake
USE SCHEMA port.ops;
CREATE SEQUENCE ticket START = 100 INCREMENT = 10;
CREATE TABLE visit (id INT AUTOINCREMENT, pass INT DEFAULT ticket.NEXTVAL, who VARCHAR(3));
INSERT INTO port.ops.visit (who) VALUES ('ana'), ('ben');
INSERT INTO visit (who) VALUES ('carla');
----
error conversion

CREATE TABLE visit (id INT);
----
error invalid

CREATE TABLE IF NOT EXISTS visit (id INT);
ALTER TABLE visit ADD COLUMN paid BOOLEAN DEFAULT FALSE;
ALTER TABLE visit RENAME COLUMN who TO guest;
ALTER TABLE visit RENAME TO stay;
INSERT INTO stay (guest) VALUES ('cem');
SELECT id, pass, guest, paid FROM stay;
----
1 | 100 | ana | false
2 | 110 | ben | false
3 | 120 | cem | false

SELECT * FROM visit;
----
error invalid

CREATE TABLE spare LIKE stay;
ALTER TABLE spare SWAP WITH stay;
ALTER TABLE spare DROP COLUMN pass;
CREATE OR REPLACE TABLE spare AS SELECT * FROM spare WHERE id > 2;
SELECT *, (SELECT COUNT(*) FROM stay) FROM spare;
----
3 | cem | false | 0

-- A replacement that fails leaves the old table.
CREATE OR REPLACE TABLE spare AS SELECT 1 / (id - 3) AS id FROM spare;
----
error division-by-zero

INSERT OVERWRITE INTO spare SELECT id + 1, guest, paid FROM spare;
SELECT id FROM spare;
----
4

SELECT tide_at(id) FROM spare;
----
error unsupported

COPY INTO spare FROM @quay;
----
error unsupported

CREATE PROCEDURE bump() RETURNS VARCHAR LANGUAGE SQL AS $$
BEGIN
  LET step INT := 10;
  UPDATE spare SET id = id + :step;
  RETURN 'done';
  DELETE FROM spare;
END;
$$;
CALL bump();
BEGIN
  UPDATE spare SET id = id + 100;
END;
SELECT id FROM spare;
----
114

BEGIN
  IF (1 = 2) THEN
    DELETE FROM spare;
----
error unsupported

  END IF;
END;
