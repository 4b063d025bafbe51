-- generate: --target cargo --source inbox --key voyage,sku --variant body --flatten crates --latest-by revision
-- Without samples, a key is looked for in the element and then in the event.
CREATE TABLE cargo (voyage INT NOT NULL, sku VARCHAR(9) NOT NULL, kilos INT, revision INT);
CREATE TABLE inbox (body VARIANT);
INSERT INTO inbox SELECT PARSE_JSON('{"voyage": 1, "revision": 1, "crates": [{"sku": "a", "kilos": 1}, {"sku": "b", "kilos": 2}]}');
INSERT INTO inbox SELECT PARSE_JSON('{"voyage": 1, "revision": 2, "crates": [{"sku": "a", "kilos": 3}]}');
INSERT INTO inbox SELECT PARSE_JSON('{"voyage": 2, "revision": 0, "crates": [{"sku": "c", "kilos": 4}]}');
INSERT INTO inbox SELECT PARSE_JSON('{"voyage": 2, "revision": 1, "crates": []}');
INSERT INTO inbox SELECT PARSE_JSON('{"voyage": 3, "revision": 1}');
SELECT 'merge';
SELECT voyage, sku, kilos FROM cargo;
----
1 | a | 3
