-- generate: --target vessel --source inbox --key id --variant body --latest-by seen_at
-- Keys are the columns' names. A column of the source itself is read as it is.
CREATE TABLE vessel (id INT NOT NULL, name VARCHAR(20), tons DECIMAL(6, 1), sails BOOLEAN, seen_at TIMESTAMP(6), batch INT);
CREATE TABLE inbox (body VARIANT, batch INT);
INSERT INTO inbox SELECT PARSE_JSON('{"id": 1, "name": "old", "seen_at": "2025-01-02 03:04:05"}'), 1;
INSERT INTO inbox SELECT PARSE_JSON('{"id": "1", "name": "tern", "tons": 12.5, "sails": true, "seen_at": "2025-01-02T10:00:00Z"}'), 2;
INSERT INTO inbox SELECT PARSE_JSON('{"id": 2, "name": null, "tons": "3", "sails": false, "seen_at": "2025-01-09T00:00:00.5"}'), 2;
SELECT 'merge';
SELECT 'merge';
SELECT id, name, CAST(tons * 10 AS INT), CASE WHEN sails THEN 1 ELSE 0 END, EXTRACT(DAY FROM seen_at), batch FROM vessel;
----
1 | tern | 125 | 1 | 2 | 2
2 | NULL | 30 | 0 | 9 | 2
