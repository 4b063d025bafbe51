CREATE TABLE event (id INTEGER, body JSON);
INSERT INTO event VALUES (1, '{"ship": {"name": "Tern"}, "legs": [4, 5]}'), (2, '{}');
SELECT id, body ->> '$.ship.name', CAST(json_extract_string(body, '$.legs[1]') AS INTEGER) FROM event;
----
-- 1, "Tern", 5
-- 2, null, null
