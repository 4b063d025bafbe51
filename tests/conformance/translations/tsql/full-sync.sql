CREATE TABLE [Price List] ([Id] INT NOT NULL PRIMARY KEY, [Order] INT, Cost MONEY);
INSERT INTO [Price List] VALUES (1, 1, 1.5), (2, 2, 2.5), (3, 3, 3.5);
GO
MERGE [Price List] WITH (HOLDLOCK) AS Target
USING (VALUES (1, 9.25), (3, 3.5), (4, 4)) AS Source (ID, cost) ON Target.id = Source.Id
WHEN MATCHED AND Target.Cost <> Source.Cost THEN UPDATE SET Target.Cost = Source.Cost, [order] += 10
WHEN NOT MATCHED BY TARGET THEN INSERT (Id, Cost) VALUES (Source.Id, Source.Cost)
WHEN NOT MATCHED BY SOURCE THEN DELETE;
GO
SELECT * FROM [price list];
----
-- 1, 11, 9.25
-- 3, 3, 3.5
-- 4, null, 4
