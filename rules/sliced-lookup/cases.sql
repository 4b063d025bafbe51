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

-- case: a lookup that is cut to the batch's keys is read for a fixed one
MERGE INTO sale t
USING (
  WITH batch AS (SELECT * FROM till WHERE sold_at > (SELECT MAX(sold_at) FROM sale)),
  rates AS (SELECT * FROM rate WHERE coin IN (SELECT coin FROM batch)),
  euro AS (SELECT * FROM rates WHERE coin = 'EUR') -- expect: warning witness "is missing in each run"
  SELECT b.id, b.sold_at, b.fee * e.worth AS fee_worth FROM batch b LEFT JOIN euro e ON TRUE) s
ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, sold_at, fee_worth) VALUES (s.id, s.sold_at, s.fee_worth);

-- case: the fixed key is let through too
MERGE INTO sale t
USING (
  WITH batch AS (SELECT * FROM till WHERE sold_at > (SELECT MAX(sold_at) FROM sale)),
  rates AS (SELECT * FROM rate WHERE coin IN (SELECT coin FROM batch) OR coin = 'EUR'),
  euro AS (SELECT * FROM rates WHERE coin = 'EUR')
  SELECT b.id, b.sold_at, b.fee * e.worth AS fee_worth FROM batch b LEFT JOIN euro e ON TRUE) s
ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, sold_at, fee_worth) VALUES (s.id, s.sold_at, s.fee_worth);

-- case: both sides have many filters, and the key is a later element of an array
MERGE INTO swarm t
USING (
  SELECT SUBSTR(l.fields[2]::STRING, 1, 8) AS swarm_tag, l.loaded_at, h.apiary
  FROM (SELECT * FROM hive WHERE maker = 'langstroth' AND kind ILIKE 'brood%' AND is_sound
          AND loaded_at >= (SELECT MAX(loaded_at) - INTERVAL '12 hours' FROM swarm) -- expect: witness "is lost"
          AND loaded_at >= CURRENT_TIMESTAMP - INTERVAL '7 days') h
  JOIN logbook l ON l.tag = h.tag
  WHERE l.fields[0]::STRING = 'swarmed' AND l.is_signed AND l.loaded_at >= (SELECT MAX(loaded_at) - INTERVAL '12 hours' FROM swarm)) s
ON t.swarm_tag = s.swarm_tag
WHEN NOT MATCHED THEN INSERT (swarm_tag, loaded_at, apiary) VALUES (s.swarm_tag, s.loaded_at, s.apiary);

-- case: the fixed key is in a join
MERGE INTO sale t
USING (
  WITH batch AS (SELECT * FROM till WHERE sold_at > (SELECT MAX(sold_at) FROM sale)),
  rates AS (SELECT * FROM rate WHERE coin IN (SELECT coin FROM batch))
  SELECT b.id, b.sold_at, b.fee * e.worth AS fee_worth FROM batch b LEFT JOIN rates e ON e.coin = 'EUR') s -- expect: warning witness "is missing in each run"
ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, sold_at, fee_worth) VALUES (s.id, s.sold_at, s.fee_worth);
