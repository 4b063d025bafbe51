-- No other engine gives these numbers.
CREATE TABLE place (id INT, digest NUMBER(19));
UPDATE place SET digest = HASH(id);
---- refused: hash
