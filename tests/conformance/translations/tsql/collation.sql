-- Under the usual collation, case and trailing blanks do not count in a comparison.
CREATE TABLE Port (Code VARCHAR(10), Calls INT);
INSERT INTO Port VALUES ('cork', 1), ('VIGO ', 1);
MERGE Port t USING (VALUES ('CORK'), ('vigo'), ('Oslo')) s (Code) ON t.Code = s.Code
WHEN MATCHED THEN UPDATE SET Calls = t.Calls + 1
WHEN NOT MATCHED THEN INSERT VALUES (s.Code, 0);
SELECT Code, Calls FROM Port WHERE Code LIKE '%O%';
----
-- "cork", 2
-- "VIGO ", 2
-- "Oslo", 0
