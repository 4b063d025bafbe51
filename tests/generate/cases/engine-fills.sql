-- generate: --target crew --source crew_news --key badge
-- only: postgres
-- The engine fills the computed column and the stamp, and lets the key into its identity column.
CREATE TABLE crew (badge int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, hours int, pay int GENERATED ALWAYS AS (hours * 2) STORED,
  joined timestamptz NOT NULL DEFAULT now());
CREATE TABLE crew_news (badge int, hours int, pay int);
INSERT INTO crew (hours) VALUES (1);
INSERT INTO crew_news VALUES (1, 5, 0), (7, 6, 0);
SELECT 'merge';
SELECT badge, hours, pay FROM crew;
----
1 | 5 | 10
7 | 6 | 12
