CREATE TABLE Buoy (Id INT);
CREATE TABLE Reading (BuoyId INT, Taken INT, Height INT);
INSERT INTO Buoy VALUES (1), (2);
INSERT INTO Reading VALUES (1, 1, 10), (1, 2, 20), (1, NULL, 30);
SELECT b.Id, r.Height
FROM Buoy b OUTER APPLY (SELECT TOP 1 Height FROM Reading WHERE BuoyId = b.Id ORDER BY Taken DESC) r;
----
-- 1, 20
-- 2, null
