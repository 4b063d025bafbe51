CREATE TABLE boat (id NUMBER(9), flag VARCHAR2(5), edits NUMBER(9) DEFAULT 0 NOT NULL);
INSERT INTO boat (id, flag) SELECT 1, NULL FROM dual UNION ALL SELECT 2, NULL FROM dual UNION ALL SELECT 3, 'ie' FROM dual;
MERGE /*+ APPEND */ INTO boat t
USING (SELECT 1 id, NULL flag FROM dual UNION ALL SELECT 2, 'no' FROM dual UNION ALL SELECT 3, 'ie' FROM dual
       UNION ALL SELECT 4, 'es' FROM dual) s
ON (t.id = s.id)
WHEN NOT MATCHED THEN INSERT (id, flag) VALUES (s.id, s.flag)
WHEN MATCHED THEN UPDATE SET flag = s.flag, edits = edits + 1 WHERE DECODE(t.flag, s.flag, 0, 1) = 1;
SELECT * FROM boat;
----
-- 1, null, 0
-- 2, "no", 1
-- 3, "ie", 0
-- 4, "es", 0
