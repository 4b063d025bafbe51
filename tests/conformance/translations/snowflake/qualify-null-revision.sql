-- DESC puts NULL first here, so the row without a revision wins.
CREATE TABLE buoy (id INT, colour VARCHAR);
CREATE TABLE report (id INT, colour VARCHAR, revision INT);
INSERT INTO buoy VALUES (1, 'old');
INSERT INTO report VALUES (1, 'red', 2), (1, 'unknown', NULL), (2, 'green', 1), (2, 'blue', 5);
MERGE INTO buoy t
USING (SELECT * FROM report QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY revision DESC) = 1) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET t.colour = s.colour
WHEN NOT MATCHED THEN INSERT (id, colour) VALUES (s.id, s.colour);
SELECT * FROM buoy;
----
-- 1, "unknown"
-- 2, "blue"
