-- case: the source is unique now
-- mergelint: ignore multi-match -- expect: info "no multi-match finding"
MERGE INTO kiln t USING (SELECT DISTINCT kiln_id FROM firing) s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET fired = TRUE;

-- case: one of two rules hides nothing
-- mergelint: ignore multi-match, unparsed-merge -- expect: "no unparsed-merge finding"
-- quiet: multi-match
MERGE INTO kiln t USING (SELECT DISTINCT kiln_id, heat FROM firing) s ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;

-- case: it covers only the statement that follows
-- mergelint: ignore multi-match -- expect:
SELECT 1;
MERGE INTO kiln t USING (SELECT DISTINCT kiln_id, heat FROM firing) s ON t.kiln_id = s.kiln_id -- expect: multi-match
WHEN MATCHED THEN UPDATE SET heat = s.heat;

-- case: at the end of a line it covers only that line
MERGE INTO kiln t USING (SELECT DISTINCT kiln_id, heat FROM firing) s ON t.kiln_id = s.kiln_id -- expect: multi-match
WHEN MATCHED THEN UPDATE SET heat = s.heat; -- noqa: multi-match -- expect: "a line of its own"

-- case: at the end of the finding's line, among the codes of another tool
-- quiet: multi-match
MERGE INTO kiln t USING (SELECT DISTINCT kiln_id, heat FROM firing) s ON t.kiln_id = s.kiln_id -- noqa: LT05,multi-match
WHEN MATCHED THEN UPDATE SET heat = s.heat;

-- case: only the codes of another tool hide nothing and are left alone
MERGE INTO kiln t USING (SELECT DISTINCT kiln_id, heat FROM firing) s ON t.kiln_id = s.kiln_id -- noqa: LT05 -- expect: multi-match
WHEN MATCHED THEN UPDATE SET heat = s.heat; -- noqa

-- case: on a line of its own inside the statement
-- quiet: multi-match
MERGE INTO kiln t USING (SELECT DISTINCT kiln_id, heat FROM firing) s ON t.kiln_id = s.kiln_id
-- mergelint: ignore
WHEN MATCHED THEN UPDATE SET heat = s.heat;

-- case: before a procedure it covers the body, and nothing after it
-- mergelint: ignore multi-match
CREATE PROCEDURE heat_kilns() RETURNS INT LANGUAGE SQL AS $$
BEGIN
  MERGE INTO kiln t USING (SELECT DISTINCT kiln_id, heat FROM firing) s ON t.kiln_id = s.kiln_id
  WHEN MATCHED THEN UPDATE SET heat = s.heat;
END
$$;
MERGE INTO kiln t USING (SELECT DISTINCT kiln_id, heat FROM firing) s ON t.kiln_id = s.kiln_id -- expect: multi-match
WHEN MATCHED THEN UPDATE SET heat = s.heat;

-- case: inside a body it covers the next statement there
-- quiet: multi-match
CREATE PROCEDURE heat_kilns() RETURNS INT LANGUAGE SQL AS $$
BEGIN
  DELETE FROM kiln WHERE heat IS NULL;
  -- mergelint: ignore multi-match
  MERGE INTO kiln t USING (SELECT DISTINCT kiln_id, heat FROM firing) s ON t.kiln_id = s.kiln_id
  WHEN MATCHED THEN UPDATE SET heat = s.heat;
END
$$;

-- case: before a MERGE it covers a cause that stands in an earlier view
-- quiet: multi-match
CREATE VIEW heats AS SELECT DISTINCT kiln_id, heat FROM firing;
-- mergelint: ignore multi-match
MERGE INTO kiln t USING heats s ON t.kiln_id = s.kiln_id WHEN MATCHED THEN UPDATE SET heat = s.heat;
