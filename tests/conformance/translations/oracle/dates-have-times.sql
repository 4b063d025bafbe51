-- A DATE holds a time, and numbers are days.
CREATE TABLE trip (id NUMBER(9), sailed DATE);
INSERT INTO trip VALUES (1, TO_DATE('2024-02-29 18:00', 'YYYY-MM-DD HH24:MI'));
INSERT INTO trip VALUES (2, DATE '2024-01-15');
SELECT id, sailed + 1, sailed + 0.5, TRUNC(sailed), TRUNC(sailed, 'MM'), ADD_MONTHS(sailed, 1), sailed - DATE '2024-01-01',
  TO_CHAR(sailed, 'DD.MM.YYYY HH24')
FROM trip;
----
-- 1, 2024-03-01 18:00:00, 2024-03-01 06:00:00, 2024-02-29, 2024-02-01, 2024-03-31 18:00:00, 59.75, "29.02.2024 18"
-- 2, 2024-01-16, 2024-01-15 12:00:00, 2024-01-15, 2024-01-01, 2024-02-15, 14, "15.01.2024 00"
