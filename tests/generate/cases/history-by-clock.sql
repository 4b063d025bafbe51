-- generate: --target price --source price_now --key jar --scd2
-- A version starts when it is merged, and a NOT NULL end is far off while it is live. A NULL key is left out.
CREATE TABLE price (jar INT, cents INT, valid_from TIMESTAMP(6) NOT NULL, valid_to TIMESTAMP(6) NOT NULL);
CREATE TABLE price_now (jar INT, cents INT);
INSERT INTO price_now VALUES (1, 10), (2, 20), (NULL, 30);
SELECT 'merge';
UPDATE price_now SET cents = 11 WHERE jar = 1;
SELECT 'merge';
SELECT 'merge';
SELECT jar, cents, CASE WHEN EXTRACT(YEAR FROM valid_to) = 9999 THEN 'live' ELSE 'gone' END FROM price;
----
1 | 10 | gone
1 | 11 | live
2 | 20 | live
