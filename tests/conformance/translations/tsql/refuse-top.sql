-- Which rows TOP keeps is up to the engine.
CREATE TABLE Job (Id INT);
MERGE TOP (10) Job t USING (VALUES (1)) s (Id) ON t.Id = s.Id
WHEN MATCHED THEN DELETE;
---- refused: TOP
