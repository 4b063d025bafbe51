-- postgres
CREATE TABLE pier (id INT PRIMARY KEY);
CREATE TABLE bollard (n INT GENERATED ALWAYS AS IDENTITY, pier_id INT REFERENCES pier, w INT, width INT CHECK (width > 0));
INSERT INTO pier VALUES (1);
INSERT INTO bollard (pier_id) VALUES (1);
ALTER TABLE bollard RENAME COLUMN n TO serial_no;
ALTER TABLE bollard RENAME COLUMN pier_id TO on_pier;
ALTER TABLE pier RENAME COLUMN id TO pier_no;
INSERT INTO bollard (on_pier) VALUES (1);
SELECT serial_no FROM bollard ORDER BY serial_no;
----
1
2

INSERT INTO bollard (on_pier) VALUES (2);
----
error constraint

ALTER TABLE bollard DROP COLUMN w;
INSERT INTO bollard (width) VALUES (0);
----
error constraint

CREATE SCHEMA east;
CREATE TABLE east.buoy (id INT);
INSERT INTO east.buoy VALUES (4);
ALTER TABLE east.buoy RENAME TO marker;
SELECT id FROM east.marker;
----
4
