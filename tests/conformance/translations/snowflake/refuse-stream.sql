CREATE TABLE booking (id INT);
CREATE TABLE booking_copy (id INT);
CREATE STREAM booking_changes ON TABLE booking;
MERGE INTO booking_copy t USING booking_changes s ON t.id = s.id
WHEN MATCHED AND s.METADATA$ACTION = 'DELETE' THEN DELETE;
---- refused: stream
