-- case: a part of the target's key
CREATE TABLE bin (bin_id INT NOT NULL, shelf INT NOT NULL, qty INT, is_live BOOLEAN, PRIMARY KEY (bin_id, shelf));
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id  -- expect: info witness "shelf"
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: Lance forbids it
-- mergelint: dialect lance
-- mergelint: unique bin(bin_id, shelf)
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id  -- expect: warning "manual"
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: another column than the key
CREATE TABLE bin (slot_id INT PRIMARY KEY, bin_id INT, qty INT);
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id  -- expect: "slot_id"
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the whole key
CREATE TABLE bin (bin_id INT NOT NULL, shelf INT NOT NULL, qty INT, is_live BOOLEAN, PRIMARY KEY (bin_id, shelf));
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id AND t.shelf = s.shelf
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: the rest is a constant
CREATE TABLE bin (bin_id INT NOT NULL, shelf INT NOT NULL, qty INT, is_live BOOLEAN, PRIMARY KEY (bin_id, shelf));
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id AND t.shelf = 1
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a live flag in the guard
CREATE TABLE bin (bin_id INT NOT NULL, shelf INT NOT NULL, qty INT, is_live BOOLEAN, PRIMARY KEY (bin_id, shelf));
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED AND t.is_live THEN UPDATE SET qty = s.qty;

-- case: no key is known
CREATE TABLE bin (bin_id INT, qty INT, seen_at TIMESTAMP);
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: a second key is covered
CREATE TABLE bin (slot_id INT PRIMARY KEY, bin_id INT UNIQUE, qty INT);
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: an upsert by the natural key
CREATE TABLE bin (slot_id INT IDENTITY PRIMARY KEY, bin_id INT, qty INT);
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty
WHEN NOT MATCHED THEN INSERT (bin_id, qty) VALUES (s.bin_id, s.qty);

-- case: the rest of the key is an identity
CREATE TABLE bin (bin_id INT, slot_id INT IDENTITY, qty INT, PRIMARY KEY (bin_id, slot_id));
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED THEN UPDATE SET qty = s.qty;

-- case: nothing that is matched changes
CREATE TABLE bin (bin_id INT NOT NULL, shelf INT NOT NULL, qty INT, is_live BOOLEAN, PRIMARY KEY (bin_id, shelf));
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id
WHEN NOT MATCHED THEN INSERT (bin_id, shelf, qty) VALUES (s.bin_id, s.shelf, s.qty);

-- case: closing versions is another rule's
CREATE TABLE bin (bin_id INT, valid_from DATE, valid_to DATE, is_current BOOLEAN, qty INT, PRIMARY KEY (bin_id, valid_from));
MERGE INTO bin t
USING tally s
ON t.bin_id = s.bin_id
WHEN MATCHED AND t.qty <> s.qty THEN UPDATE SET valid_to = s.seen_on, is_current = FALSE;
