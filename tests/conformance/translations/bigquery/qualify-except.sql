-- ASC puts NULL first.
CREATE TABLE quote (item STRING, price INT64, seller STRING);
INSERT quote VALUES ('rope', 5, 'a'), ('rope', NULL, 'b'), ('tar', 9, 'c'), ('tar', 2, 'd');
CREATE TABLE cheapest AS
SELECT * EXCEPT (price) REPLACE (UPPER(seller) AS seller) FROM quote WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY item ORDER BY price) = 1;
SELECT * FROM cheapest;
----
-- "rope", "B"
-- "tar", "D"
