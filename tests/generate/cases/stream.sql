-- generate: --target berth_copy --source berth_stream --key berth_no --task copy_berths --schedule '5 min'
-- only: snowflake
-- 1 is updated, 2 is deleted, 3 is deleted and inserted again, and 4 gets another key.
CREATE TABLE berth (berth_no INT PRIMARY KEY, vessel VARCHAR(20));
CREATE TABLE berth_copy (berth_no INT PRIMARY KEY, vessel VARCHAR(20));
CREATE STREAM berth_stream ON TABLE berth;
INSERT INTO berth VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd');
SELECT 'merge';
EXECUTE TASK copy_berths;
UPDATE berth SET vessel = NULL WHERE berth_no = 1;
DELETE FROM berth WHERE berth_no IN (2, 3);
INSERT INTO berth VALUES (3, 'again');
UPDATE berth SET berth_no = 5 WHERE berth_no = 4;
EXECUTE TASK copy_berths;
SELECT berth_no, vessel FROM berth_copy;
----
1 | NULL
3 | again
5 | d
