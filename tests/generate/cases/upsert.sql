-- generate: --target berth --source berth_news --key berth_no
-- A column that the source lacks is left alone, and a text is cast to a number.
CREATE TABLE berth (berth_no INT NOT NULL PRIMARY KEY, vessel VARCHAR(20), metres INT, remark VARCHAR(20));
CREATE TABLE berth_news (berth_no INT NOT NULL, vessel VARCHAR(20), metres VARCHAR(5), sender VARCHAR(20));
INSERT INTO berth VALUES (1, 'tern', 30, 'kept'), (2, 'skua', 40, NULL);
INSERT INTO berth_news VALUES (1, NULL, '31', 'a'), (3, 'auk', '12', 'b');
SELECT 'merge';
SELECT 'merge';
SELECT berth_no, vessel, metres, remark FROM berth;
----
1 | NULL | 31 | kept
2 | skua | 40 | NULL
3 | auk | 12 | NULL
