-- LISTAGG of no values is the empty text.
CREATE TABLE call (port VARCHAR, boat VARCHAR, fee INT);
INSERT INTO call VALUES ('a', 'y', 1), ('a', 'x', 2), ('a', NULL, 2), ('b', NULL, NULL);
SELECT port, LISTAGG(boat, ',') WITHIN GROUP (ORDER BY boat), COUNT(DISTINCT fee), ROUND(AVG(fee), 2),
  ZEROIFNULL(SUM(fee)), SUM(IFF(fee > 1, 1, 0))
FROM call GROUP BY ALL;
----
-- "a", "x,y", 2, 1.67, 5, 2
-- "b", "", 0, null, 0, 0
