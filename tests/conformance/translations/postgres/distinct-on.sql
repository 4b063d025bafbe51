CREATE TABLE buoy (id int PRIMARY KEY, colour text NOT NULL);
CREATE TABLE report (id int, colour text, seen timestamp);
INSERT INTO report VALUES (1, 'red', '2024-01-02 10:00'), (1, 'grey', NULL), (2, 'blue', '2024-01-01'), (2, 'teal', '2024-01-03');
MERGE INTO buoy t USING (SELECT DISTINCT ON (id) id, colour FROM report ORDER BY id, seen DESC) s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT VALUES (id, colour);
SELECT * FROM buoy;
----
-- 1, "grey"
-- 2, "teal"
