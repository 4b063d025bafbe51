#include <nlohmann/json.hpp>

#include "cli/shell.hpp"
#include "support/catch.hpp"

namespace mergelint::test {
namespace {

/// "Москва" and "день" in Windows-1251.
constexpr const char* moscow = "\xCC\xEE\xF1\xEA\xE2\xE0";
constexpr const char* day = "\xE4\xE5\xED\xFC";

struct CodePage : Shell {
  CodePage() { write("mergelint.toml", "dialect = \"snowflake\"\n"); }

  static std::string tables(const std::string& date = "built_on") {
    return "CREATE TABLE kiln (id INT NOT NULL, " + date + " DATE NOT NULL, city TEXT) CLUSTER BY (" + date +
           ");\nCREATE TABLE firing (id INT NOT NULL PRIMARY KEY, " + date + " DATE NOT NULL, city TEXT);\n";
  }

  static std::string load(const std::string& city, const std::string& more = "") {
    return "MERGE INTO kiln t USING firing s ON t.id = s.id" + more + "\nWHEN MATCHED AND s.city = " + city +
           " THEN DELETE;\n";
  }

  const std::string literal = std::string("'") + moscow + "'";
  const std::string comment = std::string("-- ") + moscow + "\n";
};

TEST_CASE_METHOD(CodePage, "a file in a code page is checked, and fixed byte for byte") {
  const std::string head = comment + "-- mergelint: immutable kiln(built_on)\n" + tables() + "\xA0";
  write("load.sql", head + load(literal));
  CHECK(holds(run("mergelint check").out, "missing-pruning-column"));
  for (const std::string format : {"json", "sarif"})
    CHECK(nlohmann::json::accept(run("mergelint check --format " + format).out));
  CHECK(holds(run("mergelint fix --diff").out, literal));
  CHECK(holds(run("mergelint fix --diff --format json").err, "load.sql:1: byte 0xCC is not UTF-8"));
  CHECK(run("mergelint fix").status == 0);
  CHECK(read("load.sql") == head + load(literal, " AND t.built_on = s.built_on"));
}

TEST_CASE_METHOD(CodePage, "a fix copies a name in a code page, and JSON leaves out the edits that it cannot hold") {
  const std::string name = std::string("\"") + day + " 1\"";
  write("load.sql", tables(name) + load("'a'"));
  const auto report = nlohmann::json::parse(run("mergelint check --select missing-pruning-column --format json").out);
  CHECK(report["findings"].at(0)["fix"].at("edits").empty());
  CHECK_FALSE(holds(run("mergelint check --format sarif").out, "insertedContent"));
  run("mergelint fix --unsafe");
  CHECK(read("load.sql") == tables(name) + load("'a'", " AND t." + name + " = s." + name));
}

TEST_CASE_METHOD(CodePage, "transpile and run stop at a string in a code page, and pass over a comment") {
  write("string.sql", tables() + load(literal));
  write("comment.sql", tables() + comment + load("'a'"));
  for (const std::string command : {"mergelint transpile --accept constraints --to postgres ", "mergelint run "}) {
    const Ran stopped = run(command + "string.sql");
    CHECK(stopped.status == (holds(command, "transpile") ? 1 : 2));
    CHECK(stopped.out.empty());
    CHECK(holds(stopped.err, "string.sql:4: byte 0xCC is not UTF-8"));
    CHECK(run(command + "comment.sql").status == 0);
  }
  CHECK(holds(run("mergelint transpile --accept constraints --to postgres comment.sql").out, comment));
}

TEST_CASE_METHOD(CodePage, "verify knows only that a string in a code page equals itself") {
  write("old.sql", tables() + load(literal));
  write("same.sql", tables() + load(literal, " AND s.id = t.id"));
  write("upper.sql", tables() + load("UPPER(" + literal + ")"));
  write("other.sql", tables() + load(std::string("'") + day + "'"));
  CHECK(run("mergelint verify --cases 500 old.sql same.sql").status == 0);
  CHECK(run("mergelint verify --cases 500 old.sql upper.sql").status == 1);
  CHECK(run("mergelint verify --cases 500 old.sql other.sql").status == 1);
}

TEST_CASE_METHOD(CodePage, "a data file in a code page is an error with its line") {
  write("tables.sql", tables());
  write("rows.csv", std::string("id,built_on,city\n1,2025-01-01,") + moscow + "\n");
  const Ran ran = run("mergelint run tables.sql --table kiln=rows.csv");
  CHECK(ran.status == 2);
  CHECK(holds(ran.err, "rows.csv:2: byte 0xCC is not UTF-8"));
}

TEST_CASE_METHOD(CodePage, "an export may hold a code page, except in the names of tables and columns") {
  write("load.sql", load("'a'"));
  const std::string head = "table_name,column_name,comment\nkiln,id,";
  write("columns.csv", head + moscow + "\n");
  CHECK(run("mergelint check load.sql --schema columns.csv").status == 0);
  write("columns.csv", head + "\nkiln," + day + ",\n");
  CHECK(holds(run("mergelint check load.sql --schema columns.csv").err, "columns.csv:3: byte 0xE4 is not UTF-8"));
}

TEST_CASE_METHOD(CodePage, "a dbt properties file names the bytes that keep it from being read") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>(
      {{"version: 2\n# caf\xE9\n", "kilns.yml:2: byte 0xE9 is not UTF-8"},
       {"models:\n\t- name: kilns\n", "indent with spaces, not tabs"},
       {"version:\xC2\xA0two\nmodels:\n  - name: kilns\n", "followed by a no-break space"}}));
  write("dbt_project.yml", "name: works\n");
  write("models/kilns.sql", "{{ config(materialized='incremental', unique_key='id') }} SELECT 1 AS id");
  write("models/kilns.yml", text);
  const Ran ran = run("mergelint check");
  CHECK(ran.status == 2);
  CHECK(holds(ran.err, cause));
}

}  // namespace
}  // namespace mergelint::test
