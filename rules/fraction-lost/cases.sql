-- case: a bare cast in the source
CREATE TABLE jar (id INT, price NUMBER(8, 2));
CREATE TABLE price_list (id INT, price VARCHAR);
MERGE INTO jar t USING (SELECT id, price::DECIMAL AS price FROM price_list) s -- expect: warning witness "price of jar"
ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id, price) VALUES (s.id, s.price);

-- case: a division of integers
-- mergelint: dialect postgres
CREATE TABLE yield (id INT, per_hive NUMERIC(8, 2));
CREATE TABLE harvest (id INT PRIMARY KEY, jars INT, hives INT);
MERGE INTO yield t USING harvest s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, per_hive) VALUES (s.id, s.jars / s.hives); -- expect: warning witness

-- case: Snowflake keeps the remainder
CREATE TABLE yield (id INT, per_hive NUMERIC(8, 2));
CREATE TABLE harvest (id INT PRIMARY KEY, jars INT, hives INT);
MERGE INTO yield t USING harvest s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, per_hive) VALUES (s.id, s.jars / s.hives);

-- case: a bare NUMERIC keeps every digit on PostgreSQL
-- mergelint: dialect postgres
CREATE TABLE jar (id INT, price NUMERIC(8, 2));
MERGE INTO jar t USING price_list s ON t.id = s.id WHEN MATCHED THEN UPDATE SET price = s.price::NUMERIC;

-- case: it is rounded on purpose
CREATE TABLE jar (id INT, price NUMBER(8, 2));
MERGE INTO jar t USING price_list s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET price = CAST(ROUND(s.price) AS NUMBER);

-- case: the column has no scale
CREATE TABLE jar (id INT, grams NUMBER);
MERGE INTO jar t USING price_list s ON t.id = s.id WHEN MATCHED THEN UPDATE SET grams = s.grams::NUMBER;
