-- snowflake
CREATE TABLE permit (id INT, fee INT);
CREATE TABLE sink (id INT);
CREATE STREAM changes ON TABLE permit;
CREATE STREAM arrivals ON TABLE permit APPEND_ONLY = TRUE;

-- The net change: a new row that is updated is one INSERT, and one that is deleted is nothing.
INSERT INTO permit VALUES (1, 0), (2, 0), (3, 0), (4, 0);
MERGE INTO permit t USING (SELECT 1 AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET fee = 50;
DELETE FROM permit WHERE id = 4;
SELECT id, fee, METADATA$ACTION, METADATA$ISUPDATE FROM changes;
----
1 | 50 | INSERT | false
2 | 0 | INSERT | false
3 | 0 | INSERT | false

SELECT id, fee FROM arrivals;
----
1 | 0
2 | 0
3 | 0
4 | 0

-- A change consumes all of a stream, whatever it filters out.
INSERT INTO sink SELECT id FROM changes WHERE FALSE;
CREATE TABLE first_arrivals AS SELECT id FROM arrivals;
SELECT (SELECT COUNT(*) FROM changes), (SELECT COUNT(*) FROM arrivals);
----
0 | 0

BEGIN;
UPDATE permit SET fee = fee + 1 WHERE id = 1;
UPDATE permit SET fee = fee + 1 WHERE id = 1;
UPDATE permit SET fee = fee WHERE id = 2;
SELECT COUNT(*) FROM changes;
----
0

COMMIT;
DELETE FROM permit WHERE id = 3;
INSERT INTO permit VALUES (3, 0);
SELECT id, fee, METADATA$ACTION, METADATA$ISUPDATE FROM changes;
----
1 | 50 | DELETE | true
1 | 52 | INSERT | true
3 | 0 | DELETE | false
3 | 0 | INSERT | false

SELECT id, COUNT(DISTINCT METADATA$ROW_ID) FROM changes GROUP BY id;
----
1 | 1
3 | 2

SELECT id FROM arrivals;
----
3

-- In a transaction every read sees the same rows, and a rollback or a failure leaves the offset alone.
BEGIN;
INSERT INTO sink SELECT id FROM changes;
INSERT INTO sink SELECT id FROM changes;
----
inserted 4

ROLLBACK;
INSERT INTO sink SELECT 1 / (id - 3) FROM changes;
----
error division-by-zero

BEGIN;
INSERT INTO sink SELECT id FROM changes;
----
inserted 4

INSERT INTO permit VALUES (5, 0);
COMMIT;
SELECT id FROM changes;
----
5

CREATE STREAM from_start ON TABLE permit SHOW_INITIAL_ROWS = TRUE;
TRUNCATE TABLE permit;
INSERT INTO sink SELECT id FROM from_start WHERE METADATA$ACTION = 'INSERT';
----
inserted 4

SELECT METADATA$ACTION, COUNT(*) FROM from_start GROUP BY 1;
----
DELETE | 4

CREATE TASK drain WAREHOUSE = small WHEN SYSTEM$STREAM_HAS_DATA('from_start') AS
INSERT INTO sink SELECT COUNT(*) FROM from_start;

TRUNCATE TABLE sink;
EXECUTE TASK drain;
EXECUTE TASK drain;
SELECT id FROM sink;
----
4

CREATE OR REPLACE TABLE permit (id INT, fee INT);
SELECT * FROM changes;
----
error invalid
