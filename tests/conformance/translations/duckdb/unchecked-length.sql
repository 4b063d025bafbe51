-- The length of a VARCHAR is not checked.
CREATE TABLE code (id INTEGER, short VARCHAR(2), amount DECIMAL);
INSERT INTO code VALUES (1, 'longer', 1.2345);
SELECT id, short, CAST(short AS VARCHAR(3)), amount FROM code;
----
-- 1, "longer", "longer", 1.235
