CREATE TABLE "Mark" (n NUMBER(9), "comment" VARCHAR2(10));
INSERT INTO "Mark" SELECT 1, q'[it's]' FROM dual UNION ALL SELECT 2, 'a\b' FROM dual UNION ALL SELECT NULL, 'x' FROM dual
  UNION ALL SELECT 3, 'y' FROM dual;
SELECT * FROM (SELECT n, "comment" FROM "Mark" MINUS SELECT 3, 'y' FROM dual) ORDER BY "N" DESC FETCH FIRST 2 ROWS ONLY;
---- in order
-- null, "x"
-- 2, "a\\b"
