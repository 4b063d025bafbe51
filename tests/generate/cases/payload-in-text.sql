-- generate: --target vessel --source inbox --key id --variant body --sample sample.jsonl --latest-by meta.rev --map home='ports[0]' --deleted-when op=d
-- sample: {"Id": 1, "op": "u", "meta": {"rev": 1}, "owner": {"Full Name": "x"}, "ports": ["Cork"]}
-- Revisions are sorted as numbers.
CREATE TABLE vessel (id INT NOT NULL, owner_full_name VARCHAR(20), home VARCHAR(20));
CREATE TABLE inbox (body VARCHAR(200));
INSERT INTO vessel VALUES (2, 'gone', NULL);
INSERT INTO inbox VALUES ('{"Id": 1, "meta": {"rev": 9}, "owner": {"Full Name": "old"}}'),
  ('{"Id": 1, "meta": {"rev": 10}, "owner": {"Full Name": "new"}, "ports": ["Vigo", "Cork"]}'),
  ('{"Id": 2, "op": "d", "meta": {"rev": 1}}'), ('{"Id": 3, "op": "c", "meta": {"rev": 1}, "ports": []}');
SELECT 'merge';
SELECT id, owner_full_name, home FROM vessel;
----
1 | new | Vigo
3 | NULL | NULL
