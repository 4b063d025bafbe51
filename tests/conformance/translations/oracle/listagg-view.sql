CREATE TABLE visit (port VARCHAR2(10), boat VARCHAR2(10));
INSERT INTO visit SELECT 'a', 'y-1' FROM dual UNION ALL SELECT 'a', 'x-22' FROM dual UNION ALL SELECT 'b', NULL FROM dual;
CREATE OR REPLACE VIEW roll AS
SELECT port, LISTAGG(boat, ';') WITHIN GROUP (ORDER BY boat) boats FROM visit GROUP BY port;
SELECT port, boats, INSTR(boats, ';'), REGEXP_SUBSTR(boats, '[0-9]+'), LPAD(port, 3, '*'), SUBSTR(boats, -3) FROM roll;
----
-- "a", "x-22;y-1", 5, "22", "**a", "y-1"
-- "b", null, null, null, "**b", null
