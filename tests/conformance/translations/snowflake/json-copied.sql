-- A part of a payload is stored as JSON and read again. What is no array gives no element.
CREATE TABLE event (id INT, payload VARIANT);
CREATE TABLE vessel (id INT, detail VARIANT);
INSERT INTO event SELECT 1, PARSE_JSON('{"ship": {"sails": true, "laid": "2025-01-02T03:04:05Z", "legs": [1.6, 2]}}');
INSERT INTO event SELECT 2, PARSE_JSON('{"ship": {"sails": false, "legs": null}}');
INSERT INTO event SELECT 3, PARSE_JSON('{"ship": {"legs": "none"}}');
MERGE INTO vessel t USING event s ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.payload:ship);
SELECT id, detail:sails::BOOLEAN, detail:laid::TIMESTAMP_NTZ, f.value::INT
FROM vessel, LATERAL FLATTEN(INPUT => detail:legs, OUTER => TRUE) f;
----
-- 1, true, 2025-01-02 03:04:05, 2
-- 1, true, 2025-01-02 03:04:05, 2
-- 2, false, null, null
-- 3, null, null, null
