-- The target stands in FROM, under its alias, and on the kept side of an outer join.
CREATE TABLE Crate (Id INT, Kg INT);
CREATE TABLE Weighing (Id INT, Kg INT);
INSERT INTO Crate VALUES (1, 1), (2, 2), (3, 3);
INSERT INTO Weighing VALUES (1, 10), (2, 0);
BEGIN TRAN;
UPDATE c SET c.Kg = ISNULL(w.Kg, -1) FROM Crate c LEFT JOIN Weighing w ON w.Id = c.Id;
DELETE c FROM Crate c JOIN Weighing w ON w.Id = c.Id WHERE w.Kg = 0;
COMMIT TRAN;
SELECT * FROM Crate;
----
-- 1, 10
-- 3, -1
