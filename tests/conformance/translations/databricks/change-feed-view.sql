CREATE TABLE account (id BIGINT NOT NULL, balance DECIMAL(10, 2)) CLUSTER BY (id);
CREATE TABLE feed (id BIGINT, balance DECIMAL(10, 2), op STRING, version INT);
INSERT INTO account VALUES (1, 1.00), (2, 2.00);
INSERT INTO feed VALUES (1, 5, 'U', 1), (1, NULL, 'D', 2), (2, NULL, 'D', 1), (2, 7.5, 'I', 2), (3, 9, 'I', 1), (3, NULL, 'D', 2);
CREATE OR REPLACE TEMPORARY VIEW last_change AS
SELECT id, balance, op FROM feed QUALIFY row_number() OVER (PARTITION BY id ORDER BY version DESC) = 1;
MERGE INTO account t USING last_change s ON t.id = s.id
WHEN MATCHED AND s.op = 'D' THEN DELETE
WHEN MATCHED THEN UPDATE SET *
WHEN NOT MATCHED AND s.op != 'D' THEN INSERT *;
SELECT * FROM account;
----
-- 2, 7.5
