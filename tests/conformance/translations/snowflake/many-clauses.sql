-- The first true clause wins, a NULL guard is passed over, and the two INSERTs name different columns.
CREATE TABLE stock (id INT, qty INT, state VARCHAR);
CREATE TABLE move (id INT, qty INT, op VARCHAR);
INSERT INTO stock VALUES (1, 10, 'a'), (2, 20, 'b'), (3, 30, 'c'), (4, 40, 'd'), (5, 50, 'e');
INSERT INTO move VALUES (1, 500, 'drop'), (2, 200, 'set'), (3, 3, NULL), (4, NULL, 'drop'), (5, NULL, 'set'),
  (6, 600, 'set'), (7, 7, 'set'), (8, 8, 'drop'), (9, NULL, NULL);
MERGE INTO stock t USING move s ON t.id = s.id
WHEN MATCHED AND s.qty > 100 THEN UPDATE SET t.state = 'large'
WHEN MATCHED AND s.op = 'drop' THEN DELETE
WHEN MATCHED AND s.qty > 0 THEN UPDATE SET qty = t.qty + s.qty
WHEN NOT MATCHED AND s.qty > 100 THEN INSERT (id, state) VALUES (s.id, 'large')
WHEN NOT MATCHED AND s.op <> 'drop' THEN INSERT (qty, id) VALUES (s.qty, s.id);
SELECT * FROM stock;
----
-- 1, 10, "large"
-- 2, 20, "large"
-- 3, 33, "c"
-- 5, 50, "e"
-- 6, null, "large"
-- 7, 7, null
