// Pairs that differ on an engine, though the executor or its search cannot tell them apart.

#include "cli/shell.hpp"
#include "support/catch.hpp"

namespace mergelint::test {
namespace {

TEST_CASE_METHOD(Shell, "a difference that rests on a quirk or on one value is never the same") {
  write("tables.sql",
        "CREATE TABLE t (k INT, j INT, v DECIMAL(38, 4), code INT UNIQUE);\n"
        "CREATE TABLE s (k INT, j INT, few SMALLINT, price DECIMAL(18, 2), opens TIME,"
        " whole DECIMAL(38, 0), fine DECIMAL(38, 20));");
  const auto load = [](const std::string& on, const std::string& value) {
    return "MERGE INTO t USING s ON " + on + " WHEN MATCHED THEN UPDATE SET v = " + value;
  };
  const std::pair<std::string, std::string> pairs[] = {
      {load("(t.k, t.j) = (s.k, s.j)", "1"), load("t.k = s.k AND t.j = s.j", "1")},
      {load("t.k = s.k", "s.few * 100"), load("t.k = s.k", "CAST(s.few AS INT) * 100")},
      {load("t.k = s.k", "s.price * 1.25"), load("t.k = s.k", "CAST(s.price AS DECIMAL(30, 2)) * 1.25")},
      {load("t.k = s.k AND s.opens <= TIME '08:59:59'", "1"), load("t.k = s.k AND s.opens < TIME '09:00:00'", "1")},
      {load("t.k = s.k", "COALESCE(s.few, 0) + s.few"), load("t.k = s.k", "CAST(COALESCE(s.few, 0) AS INT) + s.few")},
      {"MERGE INTO t USING s ON t.k = s.k WHEN MATCHED AND s.j > 0 THEN UPDATE SET v = 1"
       " WHEN MATCHED THEN UPDATE SET j = 1",
       load("t.k = s.k", "CASE WHEN s.j > 0 THEN 1 ELSE t.v END, j = CASE WHEN s.j > 0 THEN t.j ELSE 1 END")},
      {load("t.k = s.k", "1"), load("t.k = s.k", "1, code = t.code")},
      {load("t.k = s.k AND (s.whole > s.fine OR s.whole <= s.fine)", "1"),
       load("t.k = s.k AND s.whole IS NOT NULL AND s.fine IS NOT NULL", "1")},
  };
  for (const auto& [before, after] : pairs) {
    CAPTURE(before);
    write("a.sql", before);
    write("b.sql", after);
    CHECK(run("mergelint verify a.sql b.sql --schema tables.sql --dialect duckdb --cases 500").status == 1);
  }
}

TEST_CASE_METHOD(Shell, "the last microsecond of a day is not the end of it") {
  write("tables.sql", "CREATE TABLE t (k INT); CREATE TABLE s (k INT, seen TIMESTAMP_NTZ);");
  const std::string load = "MERGE INTO t USING s ON t.k = s.k WHEN MATCHED AND s.seen ";
  write("a.sql", load + "<= TIMESTAMP '2024-03-31 23:59:59.999999' THEN DELETE");
  write("b.sql", load + "< TIMESTAMP '2024-04-01 00:00:00' THEN DELETE");
  CHECK(run("mergelint verify a.sql b.sql --schema tables.sql --cases 500").out.starts_with("unknown"));
}

}  // namespace
}  // namespace mergelint::test
