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
