#include "shell.hpp"
#include "support/catch.hpp"

namespace mergelint::test {
namespace {

constexpr const char* tables = "CREATE TABLE kiln (k INT, heat INT);\nCREATE TABLE firing (k INT, heat INT);\n";

int status_of(const std::string& command, const std::string& clauses) {
  const Shell shell;
  shell.write("load.sql", std::string(tables) + "MERGE INTO kiln t USING firing s ON t.k = s.k " + clauses + ";\n");
  return shell.run("mergelint " + command + " load.sql").status;
}

TEST_CASE("invalid-merge needs a stated dialect only for faults that hang on one") {
  const std::string guessed = "check --select invalid-merge";
  const std::string stated = guessed + " --dialect snowflake";
  for (const char* clauses : {"WHEN MATCHED THEN UPDATE SET heat = 1 WHERE s.heat > 0",
                              "WHEN MATCHED THEN UPDATE SET heat = LENGTH(TO_JSON(s))"}) {
    CHECK(status_of(guessed, clauses) == 0);
    CHECK(status_of(stated, clauses) == 1);
  }
  for (const char* clauses :
       {"WHEN MATCHED THEN UPDATE SET heat = s.peak", "WHEN NOT MATCHED THEN DELETE",
        "WHEN NOT MATCHED THEN INSERT (k, heat) VALUES (s.k)", "WHEN NOT MATCHED THEN INSERT (k) VALUES (t.k)"}) {
    INFO(clauses);
    CHECK(status_of(guessed, clauses) == 1);
  }
}

TEST_CASE_METHOD(Shell, "DDL in another file fails the build only once it is named as the schema") {
  write("ddl/tables.sql", tables);
  write("load.sql", "MERGE INTO kiln t USING firing s ON t.k = s.k WHEN MATCHED THEN UPDATE SET heat = s.peak;");
  CHECK(run("mergelint check").status == 0);
  CHECK(run("mergelint check --schema ddl").status == 1);
}

TEST_CASE("run refuses what the engine would") {
  const std::string by_source = "WHEN NOT MATCHED BY SOURCE THEN DELETE";
  CHECK(status_of("run --dialect postgres", by_source) == 0);
  CHECK(status_of("run --dialect snowflake", by_source) == 1);
  const std::string late_guard = "WHEN MATCHED THEN DELETE WHEN MATCHED AND s.heat > 0 THEN DELETE";
  CHECK(status_of("run --dialect duckdb", late_guard) == 0);
  CHECK(status_of("run --dialect postgres", late_guard) == 1);
  CHECK(status_of("run --dialect duckdb", "WHEN MATCHED THEN DELETE WHEN MATCHED THEN DELETE") == 1);
}

}  // namespace
}  // namespace mergelint::test
