-- The row with a NULL key is not matched by the source, and the new rows are not touched.
CREATE TABLE member (id INT, misses INT, state STRING);
CREATE TABLE roll (id INT);
INSERT INTO member VALUES (1, 2, 'a'), (2, 3, 'a'), (3, 1, 'a'), (NULL, 0, 'a'), (5, NULL, 'a');
INSERT INTO roll VALUES (1), (6), (NULL);
MERGE INTO member t USING roll s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET t.misses = 0
WHEN NOT MATCHED THEN INSERT (id, misses, state) VALUES (s.id, 9, 'new')
WHEN NOT MATCHED BY SOURCE AND t.misses >= 3 THEN DELETE
WHEN NOT MATCHED BY SOURCE AND t.misses < 3 THEN UPDATE SET t.misses = t.misses + 2, t.state = 'late';
SELECT * FROM member;
----
-- 1, 0, "a"
-- 3, 3, "late"
-- null, 2, "late"
-- 5, null, "a"
-- 6, 9, "new"
-- null, 9, "new"
