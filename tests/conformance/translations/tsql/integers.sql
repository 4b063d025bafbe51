-- AVG of integers is an integer, and a cast or a column cuts a fraction off.
CREATE TABLE Mark (Id INT, Points INT, Weight DECIMAL(5, 2), Whole INT);
INSERT INTO Mark VALUES (1, 3, 2.75, NULL), (2, 4, -2.75, NULL);
UPDATE Mark SET Whole = Weight;
SELECT Id, Points / 2, AVG(Points) OVER (), CAST(Weight AS INT), Whole, Points * 1.0 / 8, ROUND(Weight, 1) FROM Mark;
----
-- 1, 1, 3, 2, 2, 0.375, 2.8
-- 2, 2, 3, -2, -2, 0.5, -2.8
