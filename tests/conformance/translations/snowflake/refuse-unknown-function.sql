CREATE TABLE place (id INT, cell VARCHAR);
UPDATE place SET cell = harbour_cell(id);
---- refused: harbour_cell
