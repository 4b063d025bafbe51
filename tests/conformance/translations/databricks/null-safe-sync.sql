-- PostgreSQL cannot make a full join of this ON.
CREATE TABLE rate (zone STRING, fee INT);
CREATE TABLE new_rate (zone STRING, fee INT);
INSERT INTO rate VALUES ('n', 1), (NULL, 2), ('s', 3);
INSERT INTO new_rate VALUES (NULL, 20), ('n', 10), ('w', 40);
MERGE INTO rate t USING new_rate s ON t.zone <=> s.zone
WHEN MATCHED THEN UPDATE SET fee = t.fee + s.fee
WHEN NOT MATCHED THEN INSERT *
WHEN NOT MATCHED BY SOURCE THEN DELETE;
SELECT * FROM rate;
----
-- "n", 11
-- null, 22
-- "w", 40
