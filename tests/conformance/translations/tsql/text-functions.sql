-- ISNULL and a cast both cut to their type's length, and brackets in LIKE are a class.
CREATE TABLE Label (Id INT, Body VARCHAR(20), Short VARCHAR(2));
INSERT INTO Label VALUES (1, ' ab-12', NULL), (2, '7x', 'ok');
SELECT Id, LTRIM(RTRIM(Body)), CHARINDEX('-', Body), SUBSTRING(Body, 0, 3), RIGHT('000' + CAST(Id AS VARCHAR), 3),
  CAST(Body AS VARCHAR(3)), ISNULL(Short, 'none'), CASE WHEN Body LIKE '[0-9]%' THEN 1 ELSE 0 END, TRY_CAST(Body AS INT)
FROM Label;
----
-- 1, "ab-12", 4, " a", "001", " ab", "no", 0, null
-- 2, "7x", 0, "7x", "002", "7x", "ok", 1, null
