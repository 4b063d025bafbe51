-- case: a result that belongs to a neighbour is not stale
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id  -- expect: multi-match warning "2 keys more than once in 40 rows"
WHEN MATCHED THEN UPDATE SET qty = s.qty;
MERGE INTO bin t USING recount s ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;
-- file: mergelint.toml
dialect = "snowflake"
schema = ["probe.csv"]
-- file: probe.csv
probe_id,probe_file,probe_target,measure,subject,checked_rows,repeated_keys,most_copies,differing_rows,null_rows
pbd435b86cc90,case.sql,bin,source key,tally(bin_id),40,2,3,,0

-- case: another search path reads other tables
-- quiet: multi-match
USE SCHEMA depot;
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id  -- expect: info "has changed"
WHEN MATCHED THEN UPDATE SET qty = s.qty;
-- file: mergelint.toml
dialect = "snowflake"
schema = ["probe.csv"]
-- file: probe.csv
probe_id,probe_file,probe_target,measure,subject,checked_rows,repeated_keys,most_copies,differing_rows,null_rows
pbd435b86cc90,case.sql,bin,source key,tally(bin_id),40,2,3,,0

-- case: a size, and a result from another file, are not this load's
MERGE INTO bin t USING recount s ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;
-- file: mergelint.toml
dialect = "snowflake"
schema = ["probe.csv"]
-- file: probe.csv
probe_id,probe_file,probe_target,measure,subject,checked_rows,repeated_keys,most_copies,differing_rows,null_rows
pbd435b86cc90,case.sql,bin,target size,all rows,900,,,,
pbd435b86cc90,showcase.sql,bin,source key,tally(bin_id),40,2,3,,0
