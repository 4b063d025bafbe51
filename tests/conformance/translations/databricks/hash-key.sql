-- concat_ws skips NULL, and concat does not.
CREATE TABLE part (id INT, a STRING, b STRING);
INSERT INTO part VALUES (1, 'abc', NULL), (2, NULL, 'abc');
SELECT id, md5(concat_ws('|', a, b)), sha2(concat_ws('|', a, b), 256), concat(a, b), nvl2(a, 'set', 'unset') FROM part;
----
-- 1, "900150983cd24fb0d6963f7d28e17f72", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", null, "set"
-- 2, "900150983cd24fb0d6963f7d28e17f72", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", null, "unset"
