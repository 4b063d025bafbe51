-- A bit is compared with numbers and texts, and any number but 0 is stored as 1.
CREATE TABLE Valve (Id INT, IsOpen BIT, Turns INT);
INSERT INTO Valve VALUES (1, 1, 0), (2, 0, 0), (3, NULL, 0), (4, 'true', 0);
MERGE Valve t USING (VALUES (1, 0), (2, 5), (3, 0), (5, 2)) s (Id, Flow) ON t.Id = s.Id
WHEN MATCHED AND ISNULL(t.IsOpen, 0) = 0 THEN UPDATE SET IsOpen = s.Flow, Turns = t.IsOpen + 1
WHEN NOT MATCHED THEN INSERT VALUES (s.Id, IIF(s.Flow > 1, 1, 0), 0)
WHEN NOT MATCHED BY SOURCE AND t.IsOpen = 1 THEN UPDATE SET IsOpen = 0;
SELECT Id, IsOpen, Turns, CAST(IsOpen AS VARCHAR(5)) FROM Valve;
----
-- 1, true, 0, "1"
-- 2, true, 1, "1"
-- 3, false, null, "0"
-- 4, false, 0, "0"
-- 5, true, 0, "1"
