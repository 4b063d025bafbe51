-- NULL keys match under EQUAL_NULL, and DECODE takes NULL for equal to NULL.
CREATE TABLE tariff (zone VARCHAR, band INT, label VARCHAR);
INSERT INTO tariff VALUES ('n', NULL, 'old'), (NULL, NULL, 'old'), ('s', 1, 'old');
MERGE INTO tariff t
USING (SELECT column1 AS zone, column2 AS band FROM VALUES ('n', NULL), (NULL, NULL), ('s', 2)) s
ON EQUAL_NULL(t.zone, s.zone) AND t.band IS NOT DISTINCT FROM s.band
WHEN MATCHED THEN UPDATE SET label = DECODE(s.zone, NULL, 'nowhere', 'n', 'north', 'other')
WHEN NOT MATCHED THEN INSERT VALUES (zone, band, IFF(band > 1, 'high', 'low'));
SELECT * FROM tariff;
----
-- "n", null, "north"
-- null, null, "nowhere"
-- "s", 1, "old"
-- "s", 2, "high"
