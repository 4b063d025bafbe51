-- The new value is what the column holds, after rounding.
CREATE TABLE debt (id NUMBER(9), owed NUMBER(6, 1));
INSERT INTO debt SELECT 1, 1 FROM dual UNION ALL SELECT 2, 2 FROM dual;
MERGE INTO debt t USING (SELECT 0.96 paid FROM dual) s ON (t.id > 0)
WHEN MATCHED THEN UPDATE SET owed = owed - s.paid DELETE WHERE owed = 0;
SELECT * FROM debt;
----
-- 2, 1
