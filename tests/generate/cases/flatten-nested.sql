-- generate: --target seal --source inbox --key voyage,crate_sku,seal_no --variant body --sample sample.jsonl --map seal_no='crates[].seals[#]'
-- sample: {"voyage": 1, "crates": [{"sku": "a", "seals": ["x"]}]}
-- refused: redshift
CREATE TABLE seal (voyage INT NOT NULL, crate_sku VARCHAR(9) NOT NULL, seal_no INT NOT NULL, seal VARCHAR(9));
CREATE TABLE inbox (body VARIANT);
INSERT INTO inbox SELECT PARSE_JSON('{"voyage": 1, "crates": [{"sku": "a", "seals": ["x", "y"]}, {"sku": "b", "seals": ["z"]}, {"sku": "c"}]}');
SELECT 'merge';
SELECT voyage, crate_sku, seal_no, seal FROM seal;
----
1 | a | 0 | x
1 | a | 1 | y
1 | b | 0 | z
