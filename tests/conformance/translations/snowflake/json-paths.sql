-- Paths are case-sensitive, arrays start at 0, and a JSON null casts to NULL.
CREATE TABLE event (payload VARIANT);
CREATE TABLE vessel (id INT, name VARCHAR, first_port VARCHAR, tons NUMBER(8, 1), lower_name VARCHAR);
INSERT INTO event SELECT PARSE_JSON(column1) FROM VALUES
  ('{"id": 1, "ship": {"Name": "Tern", "tons": "12.5"}, "ports": ["Cork", "Brest"]}'),
  ('{"id": "2", "ship": {"Name": null, "tons": 3}, "ports": []}');
MERGE INTO vessel t USING event s ON t.id = s.payload:id::INT
WHEN NOT MATCHED THEN INSERT VALUES (payload:id::INT, payload:ship.Name::VARCHAR, payload:ports[0]::STRING,
  payload['ship']['tons']::NUMBER(8, 1), payload:ship.name::VARCHAR);
SELECT * FROM vessel;
----
-- 1, "Tern", "Cork", 12.5, null
-- 2, null, null, 3, null
