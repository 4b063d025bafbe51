CREATE TABLE dock (id int);
CREATE TRIGGER audit AFTER INSERT ON dock FOR EACH ROW EXECUTE FUNCTION write_audit();
INSERT INTO dock VALUES (1);
---- refused: :2:
