-- case: separate feeds
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, qty FROM north UNION ALL SELECT bin_id, qty FROM south) s  -- expect: info "different tables"
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: two columns of one table
MERGE INTO bin t  -- source_key: evidence
USING (SELECT from_bin AS bin_id, qty FROM move UNION ALL SELECT to_bin, qty FROM move) s  -- expect: warning witness
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a feed beside the target itself
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, qty FROM north UNION ALL SELECT bin_id, qty FROM south UNION ALL SELECT bin_id, qty FROM bin) s  -- expect: warning witness
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: columns that describe the key
MERGE INTO bin t  -- source_key: unknown
USING (SELECT bin_id, bin_colour, bin_size, SUM(qty) AS qty FROM tally GROUP BY 1, 2, 3) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a state is no description
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, bin_colour, bin_status, SUM(qty) AS qty FROM tally GROUP BY 1, 2, 3) s  -- expect: warning "one row per bin_status"
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a list that carries columns along
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, seen_hour, seen_date, site_id, SUM(qty) AS qty FROM tally GROUP BY 1, 2, 3, 4) s  -- expect: info "carry them along"
ON t.bin_id = s.bin_id AND t.seen_hour = s.seen_hour
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: such a list with a dimension
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, seen_hour, seen_date, shift, SUM(qty) AS qty FROM tally GROUP BY 1, 2, 3, 4) s  -- expect: warning
ON t.bin_id = s.bin_id AND t.seen_hour = s.seen_hour
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a declared dependency
-- mergelint: determines tally(bin_id -> aisle)
MERGE INTO bin t  -- source_key: declared
USING (SELECT bin_id, aisle, SUM(qty) AS qty FROM tally GROUP BY 1, 2) s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a dependency holds one way only
-- mergelint: determines tally(aisle -> bin_id)
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, aisle, SUM(qty) AS qty FROM tally GROUP BY 1, 2) s  -- expect: warning
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a dependency needs all its left side
-- mergelint: determines tally(bin_id, shift -> aisle)
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, aisle, SUM(qty) AS qty FROM tally GROUP BY 1, 2) s  -- expect: warning
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a dependency completes a key
-- mergelint: determines tally(bin_id->aisle)
CREATE TABLE tally (bin_id INT, aisle INT, qty INT, PRIMARY KEY (bin_id, aisle));
MERGE INTO bin t  -- source_key: declared
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: one key says nothing against another
CREATE TABLE tally (bin_name TEXT PRIMARY KEY, bin_id INT, qty INT);
MERGE INTO bin t  -- source_key: unknown
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: nor does a key that is partly compared, beside other columns
CREATE TABLE tally (bin_id INT, batch INT, seen_on DATE, qty INT, PRIMARY KEY (bin_id, batch));
MERGE INTO bin t  -- source_key: unknown
USING tally s
ON t.bin_id = s.bin_id AND t.seen_on = s.seen_on
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a key column that is computed again
-- mergelint: unique tally(bin_id, period)
MERGE INTO bin t  -- source_key: unknown
USING (SELECT bin_id, DATE_TRUNC('month', seen_at) AS period, qty FROM tally) s
ON t.bin_id = s.bin_id AND t.period = s.period
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: advice names no column that the source lacks
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s  -- expect: warning "take shift out of the GROUP BY"
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: advice uses the source's own name
MERGE INTO bin t  -- source_key: evidence
USING (SELECT bin_id, shift AS turn, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s  -- expect: "add turn to ON" "aggregate such as MAX" "to add turn to the key" "--keep-latest COLUMN"
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty, turn = s.turn;

-- case: separate feeds with keys, each read from one day on
CREATE TABLE north (bin_id INT, seen_on DATE, qty INT, PRIMARY KEY (bin_id, seen_on));
CREATE TABLE south (bin_id INT, seen_on DATE, qty INT, PRIMARY KEY (bin_id, seen_on));
MERGE INTO bin t  -- source_key: unknown
USING (SELECT * FROM north WHERE seen_on > '2025-01-01' UNION ALL SELECT * FROM south WHERE seen_on > '2025-01-01') s
ON t.bin_id = s.bin_id AND t.seen_on = s.seen_on
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a lookup of a thing's own date
MERGE INTO fare t
USING (WITH v AS (SELECT DISTINCT voyage_id, voyage_date FROM crew)  -- expect: info "own date"
       SELECT f.fare_id, f.voyage_id, v.voyage_date FROM sale f JOIN v ON v.voyage_id = f.voyage_id) s
ON t.fare_id = s.fare_id AND t.voyage_id = s.voyage_id
WHEN MATCHED THEN UPDATE SET voyage_date = s.voyage_date;

-- case: DISTINCT over current versions
MERGE INTO bin t USING (SELECT DISTINCT bin_id, qty FROM tally WHERE is_current) s ON t.bin_id = s.bin_id  -- expect: info "current versions"
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: ON rules out the only guard
-- mergelint: dialect tsql
MERGE INTO bin t USING (VALUES (1, 2), (1, 3)) s (bin_id, qty) ON t.bin_id = s.bin_id
WHEN MATCHED AND t.bin_id <> s.bin_id AND t.qty <> s.qty THEN UPDATE SET qty = s.qty;

-- case: a model's GROUP BY carries an id along
-- file: mergelint.toml
-- file: dbt_project.yml
name: quay
profile: quay
-- file: profiles.yml
quay: {target: dev, outputs: {dev: {type: snowflake}}}
-- file: models/crews.sql
{{ config(materialized='incremental', unique_key=['voyage_id', 'sailor_id']) }}
select voyage_id, sailor_id, watch_id, sum(hours) as hours from shift
group by voyage_id, sailor_id, watch_id -- expect: info "only to carry watch_id along"

-- case: a model's DISTINCT whose key is tested, and one whose key is not
-- file: mergelint.toml
-- file: dbt_project.yml
name: quay
profile: quay
-- file: profiles.yml
quay: {target: dev, outputs: {dev: {type: snowflake}}}
-- file: models/schema.yml
models: [{name: voyages, columns: [{name: voyage_id, tests: [unique]}]}]
-- file: models/voyages.sql
{{ config(materialized='incremental', unique_key='voyage_id') }}
select distinct voyage_id, fuel from log -- expect: info "would have failed on a full build"
-- file: models/crossings.sql
{{ config(materialized='incremental', unique_key='voyage_id') }}
select distinct voyage_id, fuel from log -- expect: warning

-- case: an UPDATE looks a value up in a list beneath a join
UPDATE bin t SET qty = s.qty
FROM (SELECT b.bin_id, g.qty FROM bin b
      JOIN (SELECT bin_id, shift, MAX(qty) AS qty FROM tally GROUP BY bin_id, shift) g ON g.bin_id = b.bin_id) s  -- expect: info "just looks a value up"
WHERE t.bin_id = s.bin_id;

-- case: a model groups by an event and its date
-- file: dbt_project.yml
name: depot
-- file: models/paid.sql
{{ config(materialized='incremental', unique_key='tx_id') }}
select tx_id, paid_date, sum(cents) as cents from payment group by tx_id, paid_date -- expect: info "has one time"

-- case: a model groups by a key and a label
-- file: dbt_project.yml
name: depot
-- file: models/priced.sql
{{ config(materialized='incremental', unique_key='coin') }}
select coin, symbol, max(cents) as cents from quote group by coin, symbol -- expect: info "carry symbol along"
