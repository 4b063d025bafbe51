CREATE TABLE leg (place bigint, port varchar);
INSERT INTO leg SELECT u.place, u.port FROM UNNEST(ARRAY['Cork', 'Vigo']) WITH ORDINALITY AS u (port, place);
SELECT * FROM leg;
----
-- 1, "Cork"
-- 2, "Vigo"
