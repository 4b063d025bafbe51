-- An empty or missing array drops its row, and INDEX starts at 0.
CREATE TABLE event (payload VARIANT);
CREATE TABLE line (order_id INT, place INT, sku VARCHAR);
INSERT INTO line VALUES (1, 0, 'old');
INSERT INTO event SELECT PARSE_JSON(column1) FROM VALUES
  ('{"id": 1, "rev": 1, "lines": [{"sku": "a"}, {"sku": "b"}]}'), ('{"id": 1, "rev": 2, "lines": [{"sku": "c"}]}'),
  ('{"id": 2, "rev": 1, "lines": []}'), ('{"id": 3, "rev": 1}');
MERGE INTO line t
USING (
  SELECT e.payload:id::INT AS order_id, f.index AS place, f.value:sku::VARCHAR AS sku
  FROM event e, LATERAL FLATTEN(INPUT => e.payload:lines) f
  QUALIFY ROW_NUMBER() OVER (PARTITION BY order_id, place ORDER BY e.payload:rev::INT DESC) = 1
) s ON t.order_id = s.order_id AND t.place = s.place
WHEN MATCHED THEN UPDATE SET sku = s.sku
WHEN NOT MATCHED THEN INSERT VALUES (s.order_id, s.place, s.sku);
SELECT * FROM line;
----
-- 1, 0, "c"
-- 1, 1, "b"
