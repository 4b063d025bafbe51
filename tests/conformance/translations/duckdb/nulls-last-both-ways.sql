CREATE TABLE bid (lot INTEGER, price INTEGER, bidder TEXT);
INSERT INTO bid VALUES (1, 5, 'a'), (1, NULL, 'b'), (1, 9, 'c');
CREATE TABLE ends AS
SELECT bidder, 'high' AS side FROM bid QUALIFY row_number() OVER (PARTITION BY lot ORDER BY price DESC) = 1
UNION ALL
SELECT bidder, 'low' FROM bid QUALIFY row_number() OVER (PARTITION BY lot ORDER BY price) = 1;
SELECT * FROM ends;
----
-- "c", "high"
-- "a", "low"
