-- The usual change test that takes two NULLs for equal.
CREATE TABLE Boat (Id INT, Draft INT, Beam INT, Edits INT);
INSERT INTO Boat VALUES (1, NULL, 2, 0), (2, NULL, 2, 0), (3, 1, 2, 0);
MERGE Boat t USING (VALUES (1, NULL, 2), (2, 5, 2), (3, 1, NULL)) s (Id, Draft, Beam) ON t.Id = s.Id
WHEN MATCHED AND EXISTS (SELECT s.Draft, s.Beam EXCEPT SELECT t.Draft, t.Beam)
  THEN UPDATE SET Draft = s.Draft, Beam = s.Beam, Edits = Edits + 1;
SELECT * FROM Boat;
----
-- 1, null, 2, 0
-- 2, 5, 2, 1
-- 3, 1, null, 1
