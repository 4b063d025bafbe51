CREATE TABLE event (id int, body jsonb);
INSERT INTO event VALUES (1, '{"ship": {"name": "Tern"}, "legs": [4, 5]}'), (2, '{"ship": {"name": null}}');
SELECT id, body -> 'ship' ->> 'name', (body -> 'legs' ->> 1)::int FROM event;
----
-- 1, "Tern", 5
-- 2, null, null
