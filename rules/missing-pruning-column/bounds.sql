-- Engines that do not prune by a join.

-- case: the source's filter, once the column is declared
-- mergelint: dialect bigquery
-- mergelint: immutable parcel(day)
-- fixed: ON t.num = s.num AND t.day >= DATE '2025-03-01'
CREATE TABLE parcel (num INT64, day DATE, state STRING) PARTITION BY day;
CREATE TABLE scan (num INT64, day DATE, state STRING);
MERGE parcel t USING (SELECT * FROM scan WHERE day >= DATE '2025-03-01') s
ON t.num = s.num -- expect: safe "follows"
WHEN MATCHED THEN UPDATE SET state = s.state
WHEN NOT MATCHED THEN INSERT (num, day, state) VALUES (s.num, s.day, s.state);

-- case: undeclared, it would insert a moved row again
-- mergelint: dialect bigquery
CREATE TABLE parcel (num INT64, day DATE, state STRING) PARTITION BY day;
CREATE TABLE scan (num INT64, day DATE, state STRING);
MERGE parcel t USING (SELECT * FROM scan WHERE day >= DATE '2025-03-01') s
ON t.num = s.num -- expect: unsafe witness "immutable parcel(day)"
WHEN MATCHED THEN UPDATE SET state = s.state
WHEN NOT MATCHED THEN INSERT (num, day, state) VALUES (s.num, s.day, s.state);

-- case: no filter, so the batch's days
-- mergelint: dialect bigquery
-- mergelint: immutable parcel(day)
-- fixed: ON t.num = s.num AND t.day IN UNNEST(batch_day)
CREATE TABLE parcel (num INT64, day DATE, state STRING) PARTITION BY day;
CREATE TABLE scan (num INT64, day DATE, state STRING);
MERGE parcel t USING scan s
ON t.num = s.num -- expect: safe
WHEN MATCHED THEN UPDATE SET state = s.state
WHEN NOT MATCHED THEN INSERT (num, day, state) VALUES (s.num, s.day, s.state);

-- case: the same, undeclared
-- mergelint: dialect bigquery
CREATE TABLE parcel (num INT64, day DATE, state STRING) PARTITION BY day;
CREATE TABLE scan (num INT64, day DATE, state STRING);
MERGE parcel t USING scan s
ON t.num = s.num -- expect: unsafe "immutable parcel(day)"
WHEN MATCHED THEN UPDATE SET state = s.state
WHEN NOT MATCHED THEN INSERT (num, day, state) VALUES (s.num, s.day, s.state);

-- case: PostgreSQL has no script for it
-- mergelint: dialect postgres
CREATE TABLE parcel (num INT, day DATE, state TEXT) PARTITION BY RANGE (day);
CREATE TABLE scan (num INT, day DATE, state TEXT);
MERGE INTO parcel t USING scan s ON t.num = s.num  -- expect: unpruned-target
WHEN MATCHED THEN UPDATE SET state = s.state
WHEN NOT MATCHED THEN INSERT (num, day, state) VALUES (s.num, s.day, s.state);

-- case: but takes a filter
-- mergelint: dialect postgres
-- mergelint: immutable parcel(day)
-- fixed: AND t.day > DATE '2025-03-01'
CREATE TABLE parcel (num INT, day DATE, state TEXT) PARTITION BY RANGE (day);
CREATE TABLE scan (num INT, day DATE, state TEXT);
MERGE INTO parcel t USING (SELECT * FROM scan WHERE day > DATE '2025-03-01') s ON t.num = s.num  -- expect: safe
WHEN MATCHED THEN UPDATE SET state = s.state
WHEN NOT MATCHED THEN INSERT (num, day, state) VALUES (s.num, s.day, s.state);

-- case: the guards prune already
-- mergelint: dialect bigquery
CREATE TABLE parcel (num INT64, day DATE, state STRING) PARTITION BY day;
CREATE TABLE scan (num INT64, day DATE, state STRING);
MERGE parcel t USING scan s ON t.num = s.num WHEN MATCHED AND t.day > DATE '2025-03-01' THEN DELETE;

-- case: Oracle cannot update a column that ON reads
-- mergelint: dialect oracle
-- mergelint: immutable parcel(day)
-- mergelint: cluster parcel(day)
CREATE TABLE parcel (num INT, day DATE, state VARCHAR2(9));
CREATE TABLE scan (num INT, day DATE, state VARCHAR2(9));
MERGE INTO parcel t USING (SELECT * FROM scan WHERE day > DATE '2025-03-01') s
ON (t.num = s.num)  -- expect: no-fix "ORA-38104"
WHEN MATCHED THEN UPDATE SET day = s.day, state = s.state;
