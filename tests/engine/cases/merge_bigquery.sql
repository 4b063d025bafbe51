-- bigquery
CREATE TABLE locker (item STRING, held INT64, scarce BOOL);
CREATE TABLE delivery (item STRING, held INT64);
INSERT INTO locker VALUES ('red flare', 4, NULL), ('rope', 30, FALSE);
INSERT INTO delivery VALUES ('rope', 5), ('white flare', 2), ('oar', 50);

-- A bare name means the source under NOT MATCHED.
MERGE locker t USING delivery s ON t.item = s.item
WHEN NOT MATCHED AND held < 10 THEN INSERT (item, held, scarce) VALUES (item, held, TRUE)
WHEN NOT MATCHED THEN INSERT (item, held) VALUES (item, held)
WHEN MATCHED THEN UPDATE SET held = t.held + s.held;
----
inserted 2, updated 1

SELECT * FROM locker;
----
red flare | 4 | NULL
rope | 35 | false
white flare | 2 | true
oar | 50 | NULL

-- The source is the target, as it was.
MERGE locker t USING (SELECT * FROM locker WHERE item <> 'rope') s ON t.item = s.item
WHEN MATCHED AND t.held < 10 THEN UPDATE SET held = t.held + s.held
WHEN MATCHED THEN DELETE;
----
updated 2, deleted 1

-- A bare name means the target under NOT MATCHED BY SOURCE.
MERGE locker t USING delivery s ON FALSE
WHEN NOT MATCHED AND item LIKE '%flare' THEN INSERT (item, held) VALUES (item, held)
WHEN NOT MATCHED BY SOURCE AND item LIKE '%flare' THEN DELETE;
----
inserted 1, deleted 2

SELECT item, held FROM locker;
----
rope | 35
white flare | 2

MERGE delivery t USING (SELECT item, held FROM locker) s ON FALSE
WHEN NOT MATCHED THEN INSERT ROW
WHEN NOT MATCHED BY SOURCE THEN DELETE;
----
inserted 2, deleted 3

UPDATE locker t SET held = s.held FROM delivery s WHERE TRUE;
----
error multi-match

-- A join prunes nothing here; constants, variables and the clauses' own conditions do.
CREATE TABLE tide (day INT64, height INT64) CLUSTER BY day;
INSERT INTO tide VALUES (6, 0), (5, 0), (4, 0), (3, 0), (2, 0), (1, 0);
MERGE tide t USING (SELECT 1 AS day) s ON t.day = s.day WHEN MATCHED THEN UPDATE SET height = 1;
----
updated 1
scanned 3 of 3, rewrote 1, marked 0, wrote 2

DECLARE last_day INT64 DEFAULT 2;
MERGE tide t USING (SELECT 1 AS day) s ON t.day = s.day WHEN MATCHED AND t.day <= last_day THEN UPDATE SET height = 2;
----
updated 1
scanned 1 of 3, rewrote 1, marked 0, wrote 2

MERGE tide t USING (SELECT 1 AS day) s ON FALSE WHEN NOT MATCHED BY SOURCE AND t.day > 4 THEN DELETE;
----
deleted 2
scanned 1 of 3, rewrote 1, marked 0, wrote 0
