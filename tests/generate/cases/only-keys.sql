-- generate: --target tag --source tag_news --key post,word
CREATE TABLE tag (post INT NOT NULL, word VARCHAR(9) NOT NULL);
CREATE TABLE tag_news (post INT, word VARCHAR(9));
INSERT INTO tag VALUES (1, 'a');
INSERT INTO tag_news VALUES (1, 'a'), (1, 'b');
SELECT 'merge';
SELECT post, word FROM tag;
----
1 | a
1 | b
