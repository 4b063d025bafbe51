-- case: a misspelled directive
-- mergelint: imutable kiln(built_on) -- expect: warning "did you mean 'immutable'?"
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id WHEN MATCHED THEN DELETE;

-- case: a misspelled rule, first or after a comma
-- mergelint: ignore multimatch -- expect: "did you mean 'multi-match'?"
-- mergelint: ignore multi-match, duplicate-inserts -- expect: "did you mean 'duplicate-insert'?"
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id WHEN MATCHED THEN DELETE;

-- case: a declaration without columns, in a file without a MERGE
-- mergelint: unique firing -- expect:
CREATE TABLE firing (kiln_id INT);

-- case: remarks
-- mergelint: unique firing(kiln_id) the loader keeps one row for each kiln
-- mergelint: ignore multi-match because the feed is checked upstream, every night
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id WHEN MATCHED THEN DELETE;

-- case: the codes of other tools
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id WHEN MATCHED THEN DELETE; -- noqa: LT05, layout.spacing

-- case: prose that names the tool
-- This load is checked by mergelint: see the pipeline.
SELECT '-- mergelint: nonsense';

-- case: a block comment
/* mergelint: dialect postgres */
MERGE INTO kiln t USING firing s ON t.kiln_id = s.kiln_id WHEN MATCHED THEN DELETE;

-- case: a dependency without an arrow
-- mergelint: determines tally(bin_id, aisle)  -- expect: "no arrow"
MERGE INTO bin t USING tally s ON t.bin_id = s.bin_id WHEN MATCHED THEN UPDATE SET qty = s.qty;
