-- case: undeclared, so the fix waits
CREATE TABLE parcel (no INT NOT NULL, day DATE NOT NULL, state VARCHAR) CLUSTER BY (day);
CREATE TABLE scan (no INT PRIMARY KEY, day DATE NOT NULL, state VARCHAR);
MERGE INTO parcel t USING scan s
ON t.no = s.no -- expect: info witness unsafe "immutable parcel(day)"
WHEN MATCHED THEN UPDATE SET state = s.state
WHEN NOT MATCHED THEN INSERT VALUES (s.no, s.day, s.state);

-- case: declared
-- mergelint: immutable parcel(day)
-- fixed: on t.no = s.no and t.day = s.day
create table parcel cluster by linear(day) (no int not null, day date not null, state varchar);
create table scan (no int, day date not null, state varchar);
merge into parcel t using scan s
on t.no = s.no -- expect: safe no-witness
when matched then update set state = s.state;

-- case: no DDL at all, in a quoted body
-- mergelint: cluster parcel(day)
-- mergelint: immutable parcel(day)
-- fixed: t.day = s.posted
CREATE PROCEDURE load() RETURNS VARCHAR LANGUAGE SQL AS '
BEGIN
  MERGE INTO parcel t USING scan s
  ON t.no = s.no AND s.kind = ''parcel'' -- expect: safe
  WHEN MATCHED THEN UPDATE SET state = s.state
  WHEN NOT MATCHED THEN INSERT (no, day, state) VALUES (s.no, s.posted, s.state);
END';

-- case: ordered by the query that made it, then cloned
CREATE TABLE parcel AS SELECT no, day, state FROM archive ORDER BY day;
CREATE TABLE parcel_copy CLONE parcel;
CREATE TABLE scan (no INT, day DATE, state VARCHAR);
MERGE INTO parcel_copy t USING scan s
ON t.no = s.no -- expect: unsafe "in order of day"
WHEN MATCHED THEN UPDATE SET state = s.state;

-- case: clustered by an expression
-- mergelint: immutable parcel(at)
-- fixed: TO_DATE(t.at) = TO_DATE(s.at)
CREATE TABLE parcel (no INT, at TIMESTAMP, state VARCHAR) CLUSTER BY (TO_DATE(at));
CREATE TABLE scan (no INT, at TIMESTAMP, state VARCHAR);
MERGE INTO parcel t USING scan s
ON t.no = s.no -- expect: safe
WHEN MATCHED THEN UPDATE SET state = s.state;

-- case: the subquery must pass it on
-- mergelint: immutable parcel(day)
-- fixed: SELECT no, state, day FROM scan
CREATE TABLE parcel (no INT, day DATE, state VARCHAR) CLUSTER BY (day);
CREATE TABLE scan (no INT, day DATE, state VARCHAR);
MERGE INTO parcel t USING (SELECT no, state FROM scan) s
ON t.no = s.no -- expect: safe
WHEN MATCHED THEN UPDATE SET state = s.state;

-- case: an UPDATE that copies every column
CREATE TABLE parcel (no INT, day DATE, state VARCHAR) CLUSTER BY (day);
MERGE INTO parcel t USING scan s
ON t.no = s.no -- expect: unsafe
WHEN MATCHED THEN UPDATE SET day = s.day, state = s.state;

-- case: declared, but the source computes it
-- mergelint: immutable parcel(day)
CREATE TABLE parcel (no INT, day DATE, state VARCHAR) CLUSTER BY (day);
MERGE INTO parcel t USING (SELECT no, state, at::DATE AS day FROM scan) s
ON t.no = s.no -- expect: unsafe "computes"
WHEN MATCHED THEN UPDATE SET state = s.state;

-- case: declared, but a timestamp is stored in a date
-- mergelint: immutable parcel(day)
CREATE TABLE parcel (no INT, day DATE, state VARCHAR) CLUSTER BY (day);
CREATE TABLE scan (no INT, day TIMESTAMP, state VARCHAR);
MERGE INTO parcel t USING scan s
ON t.no = s.no -- expect: "where the target stores DATE"
WHEN MATCHED THEN UPDATE SET state = s.state;

-- case: declared, but deletes may come without it
-- mergelint: immutable parcel(day)
CREATE TABLE parcel (no INT, day DATE, state VARCHAR) CLUSTER BY (day);
CREATE TABLE scan (no INT, day DATE, state VARCHAR);
MERGE INTO parcel t USING scan s
ON t.no = s.no -- expect: unsafe "delete"
WHEN MATCHED AND s.state = 'gone' THEN DELETE;

-- case: declared, but another file changes it
-- mergelint: immutable parcel(day)
CREATE TABLE parcel (no INT, day DATE, state VARCHAR) CLUSTER BY (day);
CREATE TABLE scan (no INT, day DATE, state VARCHAR);
MERGE INTO parcel t USING scan s
ON t.no = s.no -- expect: unsafe "another statement changes day"
WHEN MATCHED THEN UPDATE SET state = s.state;
-- file: delay.sql
UPDATE parcel SET day = day + 1 WHERE state = 'held';

-- case: the UPDATE picks it out
CREATE TABLE parcel (no INT, day DATE, state VARCHAR, sender VARCHAR) CLUSTER BY (day);
MERGE INTO parcel t USING scan s ON t.no = s.no WHEN MATCHED THEN UPDATE SET day = s.day;

-- case: already compared
CREATE TABLE parcel (no INT, day DATE, state VARCHAR) CLUSTER BY (day);
MERGE INTO parcel t USING scan s ON t.no = s.no AND s.day = t.day WHEN MATCHED THEN UPDATE SET state = s.state;

-- case: already bounded
CREATE TABLE parcel (no INT, day DATE, state VARCHAR) CLUSTER BY (day);
CREATE TABLE scan (no INT, day DATE, state VARCHAR);
MERGE INTO parcel t USING scan s ON t.no = s.no AND t.day > '2025-01-01' WHEN MATCHED THEN UPDATE SET state = s.state;

-- case: clustered by the key first
CREATE TABLE parcel (no INT, day DATE, state VARCHAR) CLUSTER BY (no, day);
CREATE TABLE scan (no INT, day DATE, state VARCHAR);
MERGE INTO parcel t USING scan s ON t.no = s.no WHEN MATCHED THEN UPDATE SET state = s.state;

-- case: the source lacks it
CREATE TABLE parcel (no INT, day DATE, state VARCHAR) CLUSTER BY (day);
CREATE TABLE scan (no INT, state VARCHAR);
MERGE INTO parcel t USING scan s ON t.no = s.no WHEN MATCHED THEN UPDATE SET state = s.state;

-- case: nothing shows that a source without DDL has it
CREATE TABLE parcel (no INT, day DATE, state VARCHAR) CLUSTER BY (day);
MERGE INTO parcel t USING scan s ON t.no = s.no WHEN MATCHED THEN UPDATE SET state = s.state;

-- case: the INSERT stamps it
CREATE TABLE parcel (no INT, day DATE, state VARCHAR) CLUSTER BY (day);
CREATE TABLE scan (no INT, day DATE, state VARCHAR);
MERGE INTO parcel t USING scan s ON t.no = s.no WHEN NOT MATCHED THEN INSERT VALUES (s.no, CURRENT_DATE, s.state);

-- case: the key was dropped
CREATE TABLE parcel (no INT, day DATE, state VARCHAR) CLUSTER BY (day);
ALTER TABLE parcel DROP CLUSTERING KEY;
CREATE TABLE scan (no INT, day DATE, state VARCHAR);
MERGE INTO parcel t USING scan s ON t.no = s.no WHEN MATCHED THEN UPDATE SET state = s.state;

-- case: a query without ORDER BY inherits no layout
CREATE TABLE archive (no INT, day DATE, state VARCHAR) CLUSTER BY (day);
CREATE TABLE parcel AS SELECT * FROM archive;
MERGE INTO parcel t USING archive s ON t.no = s.no WHEN MATCHED THEN UPDATE SET state = s.state;

-- case: Lance gains nothing by a join
-- mergelint: dialect lance
-- mergelint: cluster parcel(day)
CREATE TABLE scan (no INT, day DATE, state VARCHAR);
MERGE INTO parcel t USING scan s ON t.no = s.no WHEN MATCHED THEN UPDATE SET state = s.state;

-- case: every row is needed for BY SOURCE
-- mergelint: dialect duckdb
-- mergelint: cluster parcel(day)
CREATE TABLE scan (num INT, day DATE, state VARCHAR);
MERGE INTO parcel t USING scan s ON t.num = s.num WHEN NOT MATCHED BY SOURCE THEN DELETE;

-- case: the layout is the date of a time that ON compares
CREATE TABLE gauge (post_id INT, seen_at TIMESTAMP_NTZ, seen_on DATE, level INT) CLUSTER BY (seen_on);
MERGE INTO gauge t
USING (SELECT post_id, seen_at, TO_DATE(seen_at) AS seen_on, level FROM sounding) s
ON t.post_id = s.post_id AND t.seen_at = s.seen_at
WHEN MATCHED THEN UPDATE SET level = s.level
WHEN NOT MATCHED THEN INSERT VALUES (s.post_id, s.seen_at, s.seen_on, s.level);

-- case: the layout is the date of another time
CREATE TABLE gauge (post_id INT, seen_at TIMESTAMP_NTZ, sent_on DATE, level INT) CLUSTER BY (sent_on);
MERGE INTO gauge t
USING (SELECT post_id, seen_at, TO_DATE(sent_at) AS sent_on, level FROM sounding) s
ON t.post_id = s.post_id AND t.seen_at = s.seen_at  -- expect: info
WHEN MATCHED THEN UPDATE SET level = s.level
WHEN NOT MATCHED THEN INSERT VALUES (s.post_id, s.seen_at, s.sent_on, s.level);

-- case: the engine computes the layout from a time that ON compares
CREATE TABLE gauge (post_id INT, seen_at TIMESTAMP_NTZ, seen_on DATE AS (TO_DATE(seen_at)), level INT) CLUSTER BY (seen_on);
CREATE TABLE sounding (post_id INT, seen_at TIMESTAMP_NTZ, seen_on DATE, level INT);
MERGE INTO gauge t USING sounding s ON t.post_id = s.post_id AND t.seen_at = s.seen_at
WHEN MATCHED THEN UPDATE SET level = s.level;

-- case: ON bounds another time
CREATE TABLE gauge (post_id INT, seen_at TIMESTAMP_NTZ, seen_on DATE, level INT) CLUSTER BY (seen_on);
CREATE TABLE sounding (post_id INT, seen_at TIMESTAMP_NTZ, seen_on DATE, level INT);
MERGE INTO gauge t USING sounding s ON t.post_id = s.post_id AND t.seen_at > '2025-06-01'
WHEN MATCHED THEN UPDATE SET level = s.level;

-- case: a source that the executor cannot run
-- mergelint: immutable parcel(day)
CREATE TABLE parcel (no INT, day DATE, state VARCHAR) CLUSTER BY (day);
CREATE TABLE scan (no INT, day DATE, state VARCHAR);
MERGE INTO parcel t
USING (SELECT no, day, state, APPROX_TOP_K(state) OVER (PARTITION BY no) AS usual FROM scan) s
ON t.no = s.no -- expect: safe
WHEN MATCHED THEN UPDATE SET state = s.state;

-- case: the UPDATE leaves out only the time of the first load
CREATE TABLE parcel (no INT, day DATE, state VARCHAR, added TIMESTAMP_LTZ) CLUSTER BY (day);
MERGE INTO parcel t USING (SELECT no, day, state, CURRENT_TIMESTAMP() AS added FROM scan) s
ON t.no = s.no -- expect: unsafe
WHEN MATCHED THEN UPDATE SET day = s.day, state = s.state;

-- case: a template's bound is a literal by the time that Trino sees it
-- mergelint: dialect trino
-- mergelint: cluster gauge(seen_month)
-- quiet: unpruned-target
MERGE INTO gauge t USING sounding s ON t.post_id = s.post_id AND t.seen_at > now() - INTERVAL '{{ days }}' DAY
WHEN MATCHED THEN UPDATE SET level = s.level
WHEN NOT MATCHED THEN INSERT (post_id, seen_month, level) VALUES (s.post_id, s.seen_month, s.level);

-- case: the month is picked from the times whose day ON compares
-- mergelint: cluster gauge(month)
MERGE INTO gauge t
USING (SELECT TO_DATE(seen_at) AS day, MAX(DATE_TRUNC('month', seen_at)) AS month FROM sounding GROUP BY 1) s
ON t.day = s.day
WHEN NOT MATCHED THEN INSERT (day, month) VALUES (s.day, s.month);
