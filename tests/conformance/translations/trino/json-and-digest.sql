CREATE TABLE event (id integer, body varchar);
INSERT INTO event VALUES (1, '{"name": "abc", "legs": [4, 5]}'), (2, '{"name": ["x"]}');
SELECT id, json_extract_scalar(body, '$.name'), CAST(json_extract_scalar(body, '$.legs[1]') AS integer),
  to_hex(md5(to_utf8(json_extract_scalar(body, '$.name'))))
FROM event;
----
-- 1, "abc", 5, "900150983CD24FB0D6963F7D28E17F72"
-- 2, null, null, null
