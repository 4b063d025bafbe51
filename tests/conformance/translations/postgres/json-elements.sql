-- The alias is the element, ORDINALITY starts at 1, and a missing array gives no row.
CREATE TABLE event (id int, body jsonb);
INSERT INTO event VALUES (1, '{"crates": [{"sku": "a", "seals": [7, 8]}, {"sku": "b"}]}'), (2, '{}');
SELECT id, c ->> 'sku', s.place, s.seal::int
FROM event CROSS JOIN LATERAL jsonb_array_elements(body -> 'crates') AS c
LEFT JOIN LATERAL jsonb_array_elements_text(c -> 'seals') WITH ORDINALITY AS s (seal, place) ON true;
----
-- 1, "a", 1, 7
-- 1, "a", 2, 8
-- 1, "b", null, null
