-- postgres
WITH RECURSIVE tide AS (
  SELECT 1 AS n
  UNION (WITH last AS (SELECT n FROM tide) SELECT n + 1 FROM last WHERE n < 3)
)
SELECT n FROM tide ORDER BY n;
----
1
2
3
