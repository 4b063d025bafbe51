CREATE TABLE ping (host STRING, ms INT64, ok BOOL);
INSERT ping VALUES ('a', 1, TRUE), ('a', 2, FALSE), ('b', NULL, NULL);
SELECT host, COUNTIF(ok), LOGICAL_AND(ok), LOGICAL_OR(ok), AVG(ms), STRING_AGG(CAST(ms AS STRING), '+' ORDER BY ms DESC),
  TO_HEX(MD5(host))
FROM ping GROUP BY 1;
----
-- "a", 1, false, true, 1.5, "2+1", "0cc175b9c0f1b6a831c399e269772661"
-- "b", 0, null, null, null, null, "92eb5ffee6ae2fec3ad71c777531578f"
