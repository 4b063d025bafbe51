-- `+` joins two texts, and adds a text to a number.
CREATE TABLE Part (Id INT, Code VARCHAR(10), Suffix NVARCHAR(10));
INSERT INTO Part VALUES (1, '10', N'é'), (2, '20', NULL);
SELECT Id, Code + Suffix, Code + Id, Code + '1', CONCAT(Code, Suffix, Id), Code + CAST(Id AS VARCHAR(5)), LEN(Code + '  ') FROM Part;
----
-- 1, "10é", 11, "101", "10é1", "101", 2
-- 2, null, 22, "201", "202", "202", 2
