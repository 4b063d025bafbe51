#include <nlohmann/json.hpp>

#include "shell.hpp"
#include "support/catch.hpp"

namespace mergelint::test {
namespace {

using nlohmann::json;

json statements_of(const Ran& ran) { return json::parse(ran.out).at("statements"); }

}  // namespace

TEST_CASE("run reports rows, changes and partitions as JSON") {
  const Shell shell;
  shell.write("load.sql",
              "CREATE TABLE t (id INT, day DATE, fee DECIMAL(5, 2)) CLUSTER BY (day);\n"
              "INSERT INTO t VALUES (1, '2025-01-03', 1), (2, '2025-01-01', NULL), (3, '2025-01-02', 3);\n"
              "MERGE INTO t USING (SELECT '2025-01-03'::DATE AS day) s ON t.day = s.day\n"
              "WHEN MATCHED THEN UPDATE SET fee = 2.5;\n"
              "SELECT day, fee FROM t WHERE id < 3 ORDER BY id;\n");
  const Ran ran = shell.run("mergelint run load.sql --format json --partition-rows 2");
  CHECK(ran.status == 0);
  const json statements = statements_of(ran);
  const json& merge = statements.at(2);
  CHECK(merge["kind"] == "merge");
  CHECK(merge["line"] == 3);
  CHECK(merge["updated"] == 1);
  CHECK(merge["nondeterministic"] == false);
  CHECK(merge["partitions"] == json::parse(R"({"total": 2, "scanned": 1, "rewritten": 1})"));
  CHECK(merge["rows_written"] == 1);
  CHECK(merge["clustering"]["average_depth"] == 1);
  CHECK(statements.at(3)["columns"] == json::parse(R"(["day", "fee"])"));
  CHECK(statements.at(3)["rows"] == json::parse(R"([["2025-01-03", "2.50"], ["2025-01-01", null]])"));
}

TEST_CASE("run stops at a failure, unless it is told to keep going") {
  const Shell shell;
  shell.write("load.sql", "SELECT 1;\nSELECT * FROM nowhere;\nSELECT 2;\n");
  const Ran text = shell.run("mergelint run load.sql");
  CHECK(text.status == 1);
  CHECK(holds(text.out, "error[invalid]: table nowhere does not exist"));
  CHECK(holds(text.out, "load.sql:2:15"));
  CHECK(statements_of(shell.run("mergelint run load.sql --format json")).size() == 2);
  CHECK(statements_of(shell.run("mergelint run load.sql --format json --keep-going")).size() == 3);
  CHECK(shell.run("mergelint run missing.sql").status == 2);
  CHECK(shell.run("mergelint run load.sql --now soon").status == 2);
}

TEST_CASE("run keeps standard input when another script decides the dialect") {
  const Shell shell;
  shell.write("first.sql", "-- mergelint: dialect postgres\nSELECT 1;");
  const Ran ran = shell.run("echo 'SELECT 7 / 2;' | mergelint run first.sql - --format json");
  CHECK(statements_of(ran).back()["rows"] == json::parse(R"([["3"]])"));
}

TEST_CASE("run takes its tables from --schema, and its clock from --now") {
  const Shell shell;
  shell.write("ddl/t.sql", "CREATE TABLE t (day DATE); INSERT INTO t VALUES ('2001-01-01');");
  shell.write("load.sql", "INSERT INTO t SELECT CURRENT_DATE; SELECT * FROM t;");
  const Ran ran = shell.run("mergelint run load.sql --schema ddl --now '2025-02-03 04:05:06' --format json");
  CHECK(statements_of(ran).at(1)["rows"] == json::parse(R"([["2025-02-03"]])"));
}

}  // namespace mergelint::test
