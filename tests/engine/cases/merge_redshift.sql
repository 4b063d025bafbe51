-- redshift
CREATE TABLE pilot (id INT, name VARCHAR(10));
CREATE TABLE roster (id INT, name VARCHAR(10));
INSERT INTO pilot VALUES (1, 'ines'), (1, 'iris'), (2, 'omar'), (2, 'otto');
INSERT INTO roster VALUES (2, 'olga'), (3, 'petra');

-- Only the duplicates that the source matches collapse.
MERGE INTO pilot USING roster ON pilot.id = roster.id REMOVE DUPLICATES;
SELECT * FROM pilot;
----
1 | ines
1 | iris
2 | olga
3 | petra

INSERT INTO roster VALUES (4, 'rui');
MERGE INTO pilot USING roster ON pilot.id = roster.id
WHEN MATCHED THEN DELETE
WHEN NOT MATCHED THEN INSERT VALUES (roster.id, roster.name);
----
inserted 1, deleted 2

INSERT INTO roster VALUES (4, 'rosa');
MERGE INTO pilot USING roster ON pilot.id = roster.id
WHEN MATCHED THEN DELETE
WHEN NOT MATCHED THEN INSERT VALUES (roster.id, roster.name);
----
error multi-match
