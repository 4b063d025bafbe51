-- snowflake
CREATE TABLE sounding (buoy INT, taken INT, depth INT, note VARCHAR);
INSERT INTO sounding VALUES (1, 9, 30, 'a'), (1, 5, 20, 'b'), (1, 5, 10, 'c'), (2, 1, 7, 'd'), (2, 1, 7, 'e');

-- The tie is for second place, and the rows of buoy 2 agree on what is read.
SELECT buoy, depth FROM sounding QUALIFY ROW_NUMBER() OVER (PARTITION BY buoy ORDER BY taken DESC) = 1;
----
1 | 30
2 | 7

SELECT buoy, note FROM sounding QUALIFY ROW_NUMBER() OVER (PARTITION BY buoy ORDER BY taken DESC) = 1;
----
nondeterministic

SELECT buoy, depth FROM sounding QUALIFY ROW_NUMBER() OVER (PARTITION BY buoy ORDER BY taken DESC) = 2;
----
nondeterministic

-- Any order of the ties gives the same count.
SELECT COUNT(note) FROM (SELECT note FROM sounding ORDER BY taken LIMIT 3);
----
3

SELECT note FROM sounding ORDER BY taken LIMIT 3;
----
nondeterministic

SELECT note FROM sounding ORDER BY taken LIMIT 2;
----
d
e

SELECT ANY_VALUE(depth), MAX_BY(depth, taken) FROM sounding WHERE buoy = 2;
----
7 | 7

SELECT MIN_BY(depth, taken) FROM sounding WHERE buoy = 1;
----
nondeterministic

SELECT LISTAGG(note, '') WITHIN GROUP (ORDER BY depth, note) FROM sounding;
----
decba

SELECT LISTAGG(note, '') WITHIN GROUP (ORDER BY depth) FROM sounding;
----
nondeterministic
