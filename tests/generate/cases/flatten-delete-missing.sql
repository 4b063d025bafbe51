-- generate: --target cargo --source inbox --key voyage,sku --variant body --sample sample.jsonl --latest-by revision --delete-missing
-- sample: {"voyage": 1, "revision": 1, "crates": [{"sku": "a", "kilos": 1}]}
-- Voyage 1 loses a crate and voyage 2 all. Voyage 3's event is late, and voyage 4 has none.
CREATE TABLE cargo (voyage INT NOT NULL, sku VARCHAR(9) NOT NULL, kilos INT, revision INT);
CREATE TABLE inbox (body VARIANT);
INSERT INTO cargo VALUES (1, 'a', 1, 1), (1, 'b', 1, 1), (2, 'a', 1, 1), (3, 'a', 1, 5), (4, 'a', 1, 1);
INSERT INTO inbox SELECT PARSE_JSON('{"voyage": 1, "revision": 2, "crates": [{"sku": "b", "kilos": 2}, {"sku": "c", "kilos": 2}]}');
INSERT INTO inbox SELECT PARSE_JSON('{"voyage": 1, "revision": 3, "crates": [{"sku": "a", "kilos": 3}]}');
INSERT INTO inbox SELECT PARSE_JSON('{"voyage": 2, "revision": 2, "crates": []}');
INSERT INTO inbox SELECT PARSE_JSON('{"voyage": 3, "revision": 4, "crates": []}');
SELECT 'merge';
SELECT voyage, sku, kilos FROM cargo;
----
1 | a | 3
3 | a | 1
4 | a | 1
