CREATE TABLE event (id INT, body NVARCHAR(MAX));
INSERT INTO event VALUES (1, '{"crates": [{"kilos": 4}, {"kilos": "5"}], "at": "2025-01-02T03:04:05"}'), (2, '{"crates": null}');
SELECT id, CAST(c.[key] AS INT), CAST(JSON_VALUE(c.value, '$.kilos') AS INT), CAST(JSON_VALUE(body, '$.at') AS DATETIME2)
FROM event CROSS APPLY OPENJSON(body, '$.crates') AS c;
----
-- 1, 0, 4, 2025-01-02 03:04:05
-- 1, 1, 5, 2025-01-02 03:04:05
