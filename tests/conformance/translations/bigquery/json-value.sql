-- JSON_VALUE is NULL for an object.
CREATE TABLE event (id INT64, body JSON);
INSERT event VALUES (1, JSON '{"ship": {"name": "Tern"}, "legs": [4, 5]}'), (2, JSON '{"ship": "none"}');
SELECT id, JSON_VALUE(body, '$.ship.name'), CAST(JSON_VALUE(body, '$.legs[0]') AS INT64), JSON_VALUE(body, '$.ship') FROM event;
----
-- 1, "Tern", 4, null
-- 2, null, null, "none"
