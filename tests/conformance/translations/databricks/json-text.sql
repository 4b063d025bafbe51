CREATE TABLE event (id INT, body STRING);
INSERT INTO event VALUES (1, '{"ship": {"name": "Tern"}, "legs": [4, 5]}'), (2, '{"legs": []}');
SELECT id, get_json_object(body, '$.ship.name'), CAST(get_json_object(body, '$.legs[1]') AS INT) FROM event;
----
-- 1, "Tern", 5
-- 2, null, null
