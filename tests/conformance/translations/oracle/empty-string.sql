-- The empty text is NULL, whether it is written or computed, and `||` skips it.
CREATE TABLE memo (id NUMBER(9), body VARCHAR2(20));
INSERT INTO memo SELECT 1, '' FROM dual UNION ALL SELECT 2, '  ' FROM dual UNION ALL SELECT 3, 'ab' FROM dual;
SELECT id, NVL(body, 'none'), NVL(TRIM(body), 'blank'), body || '!', LENGTH(body), SUBSTR(body, 3), REPLACE(body, 'a', ''),
  CASE WHEN body <> '' THEN 1 ELSE 0 END, body || NULL
FROM memo;
----
-- 1, "none", "blank", "!", null, null, null, 0, null
-- 2, "  ", "blank", "  !", 2, null, "  ", 0, "  "
-- 3, "ab", "ab", "ab!", 2, null, "b", 0, "ab"
