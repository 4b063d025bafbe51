-- Target rows that share a matched key become one. The unmatched twins stay.
CREATE TABLE member (id INT, name VARCHAR(10)) DISTKEY (id) SORTKEY (id);
CREATE TABLE roll (id INT, name VARCHAR(10));
INSERT INTO member VALUES (1, 'a'), (1, 'b'), (2, 'c'), (2, 'c'), (NULL, 'd');
INSERT INTO roll VALUES (1, 'x'), (3, 'y'), (NULL, 'z');
MERGE INTO member USING roll ON member.id = roll.id REMOVE DUPLICATES;
SELECT * FROM member;
----
-- 1, "x"
-- 2, "c"
-- 2, "c"
-- null, "d"
-- 3, "y"
-- null, "z"
