CREATE TABLE Sale (Shop INT, Amount DECIMAL(8, 2));
INSERT Sale VALUES (1, 1.25), (1, 2), (2, NULL);
SELECT Shop, SUM(Amount) AS Total INTO #Totals FROM Sale GROUP BY Shop;
MERGE #Totals t USING (SELECT 2 AS Shop) s ON t.Shop = s.Shop
WHEN MATCHED THEN UPDATE SET Total = COALESCE(t.Total, 0);
SELECT * FROM #Totals;
----
-- 1, 3.25
-- 2, 0
