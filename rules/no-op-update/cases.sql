-- case: two copied columns and a stamp
-- fixed: t.rate IS DISTINCT FROM s.rate OR t.unit IS DISTINCT FROM s.unit
MERGE INTO tariff t USING tariff_feed s ON t.code = s.code
WHEN MATCHED THEN UPDATE SET code = s.code, rate = s.rate, unit = s.unit, seen = CURRENT_DATE; -- expect: unsafe "stamps"

-- case: guarded
MERGE INTO tariff t USING tariff_feed s ON t.code = s.code WHEN MATCHED AND s.rate > t.rate THEN UPDATE SET rate = s.rate;

-- case: a running total always changes
MERGE INTO tariff t USING tariff_feed s ON t.code = s.code WHEN MATCHED THEN UPDATE SET uses = t.uses + s.uses;

-- case: only a stamp
MERGE INTO tariff t USING tariff_feed s ON t.code = s.code WHEN MATCHED THEN UPDATE SET seen = CURRENT_DATE;

-- case: a star over columns that are not known
-- mergelint: dialect databricks
MERGE INTO tariff t USING tariff_feed s ON t.code = s.code WHEN MATCHED THEN UPDATE SET *;
