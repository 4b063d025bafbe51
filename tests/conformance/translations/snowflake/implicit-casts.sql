-- Texts become numbers, dates and booleans without being asked, and numbers become texts.
CREATE TABLE invoice (id INT, amount NUMBER(10, 2), due DATE, paid BOOLEAN, code VARCHAR);
CREATE TABLE raw_invoice (id VARCHAR, amount VARCHAR, due VARCHAR, paid VARCHAR, code INT);
INSERT INTO invoice VALUES (1, 0, '2020-01-01', FALSE, 'x');
INSERT INTO raw_invoice VALUES ('01', '12.50', '2024-05-06', 'true', 77), ('2', '3', '2024-05-07', 'false', 8);
MERGE INTO invoice t USING raw_invoice s ON t.id = s.id
WHEN MATCHED AND s.due > t.due THEN UPDATE SET amount = s.amount, due = s.due, paid = s.paid, code = s.code
WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.amount, s.due, s.paid, s.code);
SELECT * FROM invoice WHERE due >= '2024-01-01';
----
-- 1, 12.5, 2024-05-06, true, "77"
-- 2, 3, 2024-05-07, false, "8"
