CREATE TABLE event (id NUMBER(9), body VARCHAR2(200));
INSERT INTO event VALUES (1, '{"crates": [{"sku": "a"}, {"sku": {"odd": 1}}]}');
SELECT e.id, c.place, c.sku
FROM event e, JSON_TABLE(e.body, '$.crates[*]' COLUMNS (place FOR ORDINALITY, sku VARCHAR2(9) PATH '$.sku')) c;
----
-- 1, 1, "a"
-- 1, 2, null
