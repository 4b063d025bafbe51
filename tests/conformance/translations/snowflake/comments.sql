// A comment that only Snowflake reads: it's not /* closed
CREATE TABLE flag ( -- after a bracket
  id INT COMMENT 'the key', /* between ; columns */
  shade VARCHAR -- before a bracket
) COMMENT = 'signal flags';
/* Two
   lines, with a /* that does not nest */
MERGE INTO flag t -- the target
USING (SELECT 1 AS id, '/* kept */' AS shade) s // the source
ON t.id = s.id
-- new flags only
WHEN NOT MATCHED THEN INSERT VALUES (s.id, /* as it is */ s.shade); -- done
SELECT * FROM flag;
----
-- 1, "/* kept */"
