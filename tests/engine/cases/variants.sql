-- snowflake
CREATE TABLE inbox (doc VARIANT);
INSERT INTO inbox SELECT PARSE_JSON(column1) FROM VALUES
  ('{"ship": "ada", "crates": [{"no": 1, "kg": 2.5}, {"no": "2", "kg": null}]}'), ('{"ship": "bo", "crates": []}');

SELECT doc:ship::VARCHAR, doc:Ship, c.index, c.path, c.value:no::INT, c.value:kg, c.value:kg::FLOAT
FROM inbox, LATERAL FLATTEN(INPUT => doc:crates) c;
----
ada | NULL | 0 | [0] | 1 | 2.5 | 2.5
ada | NULL | 1 | [1] | 2 | null | NULL

SELECT doc:ship, c.index FROM inbox, LATERAL FLATTEN(INPUT => doc, PATH => 'crates', OUTER => TRUE) c;
----
"ada" | 0
"ada" | 1
"bo" | NULL

CREATE TABLE ship (name VARCHAR, kg FLOAT);
INSERT INTO ship VALUES ('ada', 0);
MERGE INTO ship t USING (SELECT doc:ship::VARCHAR AS name, c.value:kg AS kg FROM inbox, TABLE(FLATTEN(doc:crates)) c) s
ON t.name = s.name WHEN MATCHED THEN UPDATE SET kg = s.kg;
----
error multi-match
