-- case: in the source
MERGE INTO harvest t
USING (SELECT id, net_grams, gross_grams / 1000 AS gross_kilos,
  gross_grams / 1000 AS net_kilos FROM weighing) s -- expect: warning witness "net_kilos gets the value of gross_kilos" "read net_grams"
ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, gross_kilos, net_kilos) VALUES (s.id, s.gross_kilos, s.net_kilos);

-- case: a document's field, in an UPDATE
UPDATE visit SET hive_name = s.doc:previous_hive_name::VARCHAR, -- expect: warning witness "read hive_name"
  previous_hive_name = s.doc:previous_hive_name::VARCHAR
FROM raw_visit s WHERE visit.id = s.id;

-- case: the other column does not exist
MERGE INTO harvest t
USING (SELECT id, gross_grams / 1000 AS gross_kilos, gross_grams / 1000 AS net_kilos FROM weighing) s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, gross_kilos, net_kilos) VALUES (s.id, s.gross_kilos, s.net_kilos);

-- case: the copy is not stored
MERGE INTO harvest t
USING (SELECT id, net_grams, gross_grams / 1000 AS gross_kilos, gross_grams / 1000 AS net_kilos FROM weighing) s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, gross_kilos) VALUES (s.id, s.gross_kilos);

-- case: the expression favours neither
MERGE INTO harvest t
USING (SELECT id, net_grams, grams / 1000 AS gross_kilos, grams / 1000 AS net_kilos FROM weighing) s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, gross_kilos, net_kilos) VALUES (s.id, s.gross_kilos, s.net_kilos);

-- case: only the table's alias has the word
MERGE INTO harvest t
USING (SELECT id, gross_weight.grams AS net_weight, gross_weight.fee AS gross_fee, gross_weight.fee AS net_fee FROM weighing gross_weight) s
ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, gross_fee, net_fee) VALUES (s.id, s.gross_fee, s.net_fee);

-- case: a short alias
UPDATE visit SET visit_ts = s.doc:visit_ts::TIMESTAMP, ts = s.doc:visit_ts::TIMESTAMP FROM raw_visit s WHERE visit.id = s.id;
