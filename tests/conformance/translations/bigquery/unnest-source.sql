CREATE TABLE slot (id INT64, place INT64);
INSERT slot VALUES (20, 9);
MERGE slot t USING (SELECT id, place FROM UNNEST([10, 20, 30]) AS id WITH OFFSET AS place) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET place = s.place
WHEN NOT MATCHED THEN INSERT ROW;
SELECT * FROM slot;
----
-- 10, 0
-- 20, 1
-- 30, 2
