-- case: a keyword is missing
MERGE INTO berth t USING berth_update s ON t.berth_id = s.berth_id
WHEN MATCHED UPDATE SET depth = s.depth; -- expect: warning "THEN"

-- case: cut short after ON
MERGE INTO berth t USING berth_update s ON; -- expect: warning "not checked"

-- case: a placeholder stands for most of it
MERGE INTO berth t {{ rest_of_it }}; -- expect: info

-- case: a broken neighbour
SELEC depth FROM berth;
MERGE INTO berth t USING berth_update s ON t.berth_id = s.berth_id WHEN MATCHED THEN DELETE;

-- case: only talk of merging
-- merge into berth later
SELECT 'merge the two lists' AS note, merge FROM berth;

-- case: placeholders in names
MERGE INTO ${env}_port.berth t USING {{ source }} s ON t.berth_id = s.berth_id WHEN MATCHED THEN DELETE;

-- case: in a single-quoted body
CREATE PROCEDURE close_berths() RETURNS VARCHAR LANGUAGE SQL AS '
BEGIN
  MERGE INTO berth t USING berth_update s ON t.berth_id = s.berth_id WHEN MATCHED THEN UPDATE SET state = ''shut'';
END';

-- case: the word alone
MERGE;  -- expect: info

-- case: a placeholder holds the start of a clause
MERGE INTO berth t USING berth_update s ON t.berth_id = s.berth_id
${when_changed_then_set}
  t.depth = s.depth, t.state = s.state;  -- expect: info

-- case: a sketch
MERGE INTO berth t USING berth_update s ON t.berth_id = s.berth_id
WHEN MATCHED THEN UPDATE SET ...;  -- expect: info "a part of it is left out"

-- case: keywords as names in Spark
-- mergelint: dialect databricks
MERGE INTO rate t
USING (WITH join AS (SELECT day, CASE WHEN from = to THEN 1 ELSE factor END AS factor, from, to, from.rate FROM quote) SELECT * FROM join) s
ON t.day = s.day WHEN MATCHED THEN UPDATE SET factor == s.factor;

-- case: keywords as names elsewhere
-- mergelint: dialect bigquery
MERGE INTO rate t USING (SELECT day, order AS place FROM quote) s  -- expect: warning "found order"
ON t.day = s.day WHEN MATCHED THEN UPDATE SET place = s.place;

-- case: a field that is a number in BigQuery
-- mergelint: dialect bigquery
MERGE INTO ticket t USING form s ON t.ticket_id = s.ticket_id WHEN MATCHED THEN UPDATE SET town = s.answers.1042;

-- case: columns that are named like types
MERGE INTO berth t USING (SELECT json:id::INT AS berth_id, ARRAY_SIZE(array) AS ships, json FROM landed WHERE json IS NOT NULL) s
ON t.berth_id = s.berth_id WHEN MATCHED THEN UPDATE SET ships = s.ships;

-- case: a default namespace of XML
-- mergelint: dialect oracle
MERGE INTO berth t
USING (SELECT x.berth_id FROM XMLTABLE(XMLNAMESPACES(DEFAULT 'urn:port'), '/berth' PASSING :plan COLUMNS berth_id INT PATH '@id') x) s
ON (t.berth_id = s.berth_id) WHEN MATCHED THEN UPDATE SET seen = 1;

-- case: a name that starts with a digit, after a placeholder
-- mergelint: dialect bigquery
MERGE INTO {{ params.dataset }}.3m_rate t USING quote s ON t.day = s.day WHEN MATCHED THEN UPDATE SET factor = s.factor;
