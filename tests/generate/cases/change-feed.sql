-- generate: --target berth --source berth_changes --key berth_no
-- only: databricks
-- 1 is updated, 2 is updated and then deleted, and 3 gets another key.
CREATE TABLE berth (berth_no INT NOT NULL, vessel STRING);
CREATE TABLE berth_changes (berth_no INT, vessel STRING, _change_type STRING, _commit_version BIGINT);
INSERT INTO berth VALUES (1, 'z'), (2, 'b'), (3, 'c');
INSERT INTO berth_changes VALUES (1, 'z', 'update_preimage', 1), (1, 'new', 'update_postimage', 1),
  (2, 'b', 'update_preimage', 1), (2, 'new', 'update_postimage', 1), (2, 'new', 'delete', 2),
  (3, 'c', 'update_preimage', 3), (4, 'c', 'update_postimage', 3);
SELECT 'merge';
SELECT berth_no, vessel FROM berth;
----
1 | new
4 | c
