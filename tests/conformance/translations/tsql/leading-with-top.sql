-- ASC puts NULL first.
CREATE TABLE Job (Id INT, Due INT, Picked INT);
INSERT INTO Job VALUES (1, 5, 0), (2, NULL, 0), (3, 1, 0), (4, 9, 0);
;WITH Urgent AS (SELECT TOP (2) Id, Place = ROW_NUMBER() OVER (ORDER BY Due) FROM Job WITH (NOLOCK) ORDER BY Due)
MERGE Job t USING Urgent s ON t.Id = s.Id
WHEN MATCHED THEN UPDATE SET Picked = s.Place;
SELECT Id, Picked FROM Job;
----
-- 1, 0
-- 2, 1
-- 3, 2
-- 4, 0
