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

-- case: a rate of two counts in a model
-- file: dbt_project.yml
name: apiary
-- file: models/losses.sql
-- mergelint: dialect trino
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='town') }}
select town, round(count(lost_on) / count(*), 2) as loss_rate from hive group by 1 -- expect: warning witness "loss_rate"

-- case: whole percents
-- mergelint: dialect postgres
MERGE INTO losses t USING (SELECT town, 100 * COUNT(lost_on) / COUNT(*) AS loss_pct FROM hive GROUP BY town) s
ON t.town = s.town WHEN MATCHED THEN UPDATE SET loss_pct = s.loss_pct;

-- case: the name says nothing of fractions
-- mergelint: dialect postgres
MERGE INTO losses t USING (SELECT town, COUNT(*) / COUNT(DISTINCT keeper_id) AS hives_each FROM hive GROUP BY town) s
ON t.town = s.town WHEN MATCHED THEN UPDATE SET hives_each = s.hives_each;

-- case: one currency has no cents
CREATE TABLE jar (id INT, price NUMBER(8, 2));
MERGE INTO jar t USING price_list s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET price = CASE WHEN s.currency = 'JPY' THEN s.price::NUMBER ELSE s.price::NUMBER(8, 2) END;

-- case: an upsert that inserts by name
-- mergelint: dialect databricks
CREATE TABLE jar (id INT, price DECIMAL(8, 2));
CREATE TABLE price_list (id INT, price DECIMAL(8, 2));
MERGE INTO jar t USING (SELECT id, price::DECIMAL FROM price_list) s -- expect: warning witness
ON t.id = s.id WHEN MATCHED THEN UPDATE SET price = s.price WHEN NOT MATCHED THEN INSERT *;
