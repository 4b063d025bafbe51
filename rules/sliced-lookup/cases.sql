-- case: events look up a table that is cut too
MERGE INTO visit t
USING (
  SELECT i.visit_id, i.seen_at, h.apiary FROM inspection i JOIN hive h ON h.tag = i.tag
  WHERE i.seen_at > (SELECT MAX(seen_at) FROM visit)
    AND h.placed_at > (SELECT MAX(seen_at) FROM visit)) s -- expect: warning witness "is lost" "on tag"
ON t.visit_id = s.visit_id
WHEN NOT MATCHED THEN INSERT (visit_id, seen_at, apiary) VALUES (s.visit_id, s.seen_at, s.apiary);

-- case: an outer join of two records of one thing
MERGE INTO colony t
USING (
  WITH placed AS (SELECT tag, placed_at FROM placing WHERE placed_at > (SELECT MAX(placed_at) FROM colony)),
  marked AS (SELECT tag, colour FROM marking WHERE marked_at > (SELECT MAX(placed_at) FROM colony)) -- expect: info witness "gets NULLs"
  SELECT p.tag, p.placed_at, m.colour FROM placed p LEFT JOIN marked m ON m.tag = p.tag) s
ON t.tag = s.tag
WHEN MATCHED THEN UPDATE SET colour = s.colour
WHEN NOT MATCHED THEN INSERT (tag, placed_at, colour) VALUES (s.tag, s.placed_at, s.colour);

-- case: the rows of one transaction come together
MERGE INTO visit t
USING (
  SELECT i.visit_id, i.seen_at, h.apiary FROM inspection i JOIN hive h ON h.tx_hash = i.tx_hash
  WHERE i.seen_at > (SELECT MAX(seen_at) FROM visit) AND h.placed_at > (SELECT MAX(seen_at) FROM visit)) s
ON t.visit_id = s.visit_id
WHEN NOT MATCHED THEN INSERT (visit_id, seen_at, apiary) VALUES (s.visit_id, s.seen_at, s.apiary);
