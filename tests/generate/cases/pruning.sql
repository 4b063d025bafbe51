-- generate: --target fare --source fare_news --key ticket --prune-by sold_on
CREATE TABLE fare (ticket INT NOT NULL, sold_on DATE, cents INT);
CREATE TABLE fare_news (ticket INT, sold_on DATE, cents INT);
INSERT INTO fare VALUES (1, '2025-01-01', 10), (2, '2025-01-02', 20);
INSERT INTO fare_news VALUES (2, '2025-01-02', 21), (3, '2025-01-03', 30);
SELECT 'merge';
SELECT ticket, cents FROM fare;
----
1 | 10
2 | 21
3 | 30
