-- A random search that does not look at the statements. Its values lie around the constants that they use.

CREATE TABLE mutant (id INT PRIMARY KEY, original TEXT, changed TEXT, told_apart BOOLEAN NOT NULL DEFAULT FALSE);

CREATE FUNCTION pick(choices anyarray) RETURNS anyelement LANGUAGE sql VOLATILE
AS 'SELECT choices[random(1, cardinality(choices))]';

CREATE FUNCTION maybe(value anyelement) RETURNS anyelement LANGUAGE sql VOLATILE
AS 'SELECT CASE WHEN random() > 0.12 THEN value END';

CREATE FUNCTION any_values(OUT depot INT, OUT sent_on DATE, OUT state TEXT, OUT weight NUMERIC, OUT pieces INT,
                           OUT seen_at TIMESTAMP) LANGUAGE sql VOLATILE AS $$
  SELECT maybe(random(1, 4)), maybe(DATE '2024-03-08' + random(0, 6)),
         maybe(pick(ARRAY['new', 'held', 'held', 'done', 'Done', 'void', 'ho', 'ash', ' new', 'held ', ''])),
         maybe(pick(ARRAY[0, 1, 2.25, 4, 4.5, 5, 6, 9.5, 10, 10.5, 11, 15, 20, 29.5, 30, 30.5, 59, 60])),
         maybe(random(-1, 5)),
         maybe(TIMESTAMP '2023-12-30' + INTERVAL '12 hours' * pick(ARRAY[2, 3, 4, 5, 6, 143, 144, 145, 145, 146, 147]))
$$;

CREATE PROCEDURE fill(most_rows INT) LANGUAGE plpgsql AS $$
DECLARE
  keys INT := greatest(most_rows / 2, 1);
BEGIN
  TRUNCATE parcel, scan, depot;
  FOR i IN 1..random(most_rows / 4, most_rows) LOOP
    INSERT INTO parcel SELECT random(0, keys), v.*, maybe(random() < 0.8) FROM any_values() v;
  END LOOP;
  FOR i IN 1..random(most_rows / 4, most_rows) LOOP
    INSERT INTO scan SELECT i, random(0, keys), v.*, pick(ARRAY['I', 'U', 'U', 'D']) FROM any_values() v;
    IF random() < 0.15 THEN
      INSERT INTO scan SELECT -i, parcel_id, depot, sent_on, state, weight, pieces, seen_at, op FROM scan WHERE scan_no = i;
    END IF;
  END LOOP;
  INSERT INTO depot
  SELECT n, maybe(pick(ARRAY['north', 'north', 'south'])), maybe(pick(ARRAY[2, 3, 4, 9, 10, 11])), random() < 0.8
  FROM generate_series(1, 4) n WHERE random() < 0.85;
END $$;

-- The target as the statement leaves it, or 'failed'. Nothing is kept.
CREATE FUNCTION outcome(statement TEXT) RETURNS TEXT LANGUAGE plpgsql AS $$
DECLARE
  result TEXT := 'failed';
BEGIN
  BEGIN
    EXECUTE statement;
    SELECT md5(coalesce(string_agg(p::text, '' ORDER BY p::text), '')) INTO result FROM parcel p;
    RAISE EXCEPTION 'undo';
  EXCEPTION WHEN OTHERS THEN
  END;
  RETURN result;
END $$;

CREATE PROCEDURE search(databases INT, most_rows INT) LANGUAGE plpgsql AS $$
BEGIN
  FOR i IN 1..databases LOOP
    CALL fill(most_rows);
    WITH expected AS MATERIALIZED (
      SELECT original, outcome(original) AS result FROM mutant WHERE NOT told_apart GROUP BY original)
    UPDATE mutant m SET told_apart = TRUE FROM expected e
    WHERE NOT m.told_apart AND m.original = e.original AND outcome(m.changed) <> e.result;
    COMMIT;
  END LOOP;
END $$;
