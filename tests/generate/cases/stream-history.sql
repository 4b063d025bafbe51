-- generate: --target berth_past --source berth_stream --key berth_no --scd2
-- only: snowflake
CREATE TABLE berth (berth_no INT PRIMARY KEY, vessel VARCHAR(20));
CREATE TABLE berth_past (sk INT AUTOINCREMENT PRIMARY KEY, berth_no INT, vessel VARCHAR(20), start_date TIMESTAMP,
  end_date TIMESTAMP, current_flag CHAR(1));
CREATE STREAM berth_stream ON TABLE berth;
INSERT INTO berth VALUES (1, 'a'), (2, 'b'), (3, 'c');
SELECT 'merge';
UPDATE berth SET vessel = 'new' WHERE berth_no = 1;
DELETE FROM berth WHERE berth_no IN (2, 3);
INSERT INTO berth VALUES (3, 'c');
SELECT 'merge';
INSERT INTO berth VALUES (2, 'b');
SELECT 'merge';
SELECT berth_no, vessel, current_flag, end_date IS NULL FROM berth_past;
----
1 | a | N | false
1 | new | Y | true
2 | b | N | false
2 | b | Y | true
3 | c | Y | true
