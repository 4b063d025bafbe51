-- generate: --target buoy --source reading --key buoy_no --changed-only --updated-at seen_at --inserted-at laid_at --insert-only origin --map depth=sounding
-- 1 differs only in digits that are not stored. 2 and 3 change to and from NULL.
CREATE TABLE buoy (buoy_no INT NOT NULL, depth DECIMAL(5, 1), origin VARCHAR(9), laid_at TIMESTAMP(6), seen_at TIMESTAMP(6));
CREATE TABLE reading (buoy_no INT, sounding DECIMAL(7, 3), origin VARCHAR(9));
INSERT INTO buoy (buoy_no, depth, origin) VALUES (1, 2.5, 'chart'), (2, 3.5, 'chart'), (3, NULL, 'chart'), (4, NULL, 'chart');
INSERT INTO reading VALUES (1, 2.512, 'sonar'), (2, NULL, 'sonar'), (3, 1, 'sonar'), (4, NULL, 'sonar'), (5, 1, 'sonar');
SELECT 'merge';
SELECT buoy_no, origin, CASE WHEN laid_at IS NULL THEN 0 ELSE 1 END, CASE WHEN seen_at IS NULL THEN 0 ELSE 1 END FROM buoy;
----
1 | chart | 0 | 0
2 | chart | 0 | 1
3 | chart | 0 | 1
4 | chart | 0 | 0
5 | sonar | 1 | 1
