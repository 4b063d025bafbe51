// Names across a project's files, loads that must not vanish, and what earlier releases stored.

#include <filesystem>

#include "cli/repository.hpp"

namespace mergelint::test {
namespace {

const std::string keyed = " (id INT PRIMARY KEY, heat INT);\n";
const std::string doubled = "SELECT id, MAX(heat) AS heat FROM firing GROUP BY id, shelf";

TEST_CASE_METHOD(Repository, "only an exact name proves a key") {
  write("mergelint.toml", "dialect = 'postgres'");
  write("tables.sql", "CREATE TABLE works.firing" + keyed);
  write("load.sql", load_of("kiln", "works.firing") + load_of("kiln", "firing") + load_of("kiln", "trial.firing") +
                        "SET search_path TO works;\n" + load_of("kiln", "firing"));
  CHECK(keys() == "proven unknown unknown proven");
  write("mergelint.toml", "dialect = 'postgres'\nsearch_path = 'works'");
  CHECK(keys() == "proven proven unknown proven");
}

TEST_CASE_METHOD(Repository, "a declaration is of the table that its name means where it stands") {
  write("facts.sql", "USE SCHEMA works;\n-- mergelint: unique firing(id)\n");
  write("load.sql", load_of("kiln", "works.firing") + load_of("kiln", "trial.firing"));
  CHECK(keys() == "declared unknown");
  write("facts.sql", "-- mergelint: unique firing(id)\n");
  CHECK(keys() == "unknown unknown");
  CHECK(holds(rules(), "invalid-directive"));
}

TEST_CASE_METHOD(Repository, "DDL that may be a test's makes no fix safe") {
  write("mergelint.toml", "dialect = 'postgres'");
  write("setup/tables.sql", "CREATE TABLE firing (id INT NOT NULL, heat INT);");
  write("load.sql",
        "MERGE INTO kiln t USING firing s ON t.id = s.id OR (t.id IS NULL AND s.id IS NULL)\n"
        "WHEN MATCHED THEN UPDATE SET heat = s.heat;");
  const auto fix = [&](const std::string& flags) {
    return json("check --select pruning-defeated " + flags)["findings"].at(0)["fix"];
  };
  CHECK(fix("")["safety"] == "unsafe");
  CHECK(fix("--schema setup")["safety"] == "safe");
  CHECK(holds(fix("--schema setup")["assumes"].dump(), "setup/tables.sql"));
}

TEST_CASE_METHOD(Repository, "a suggested declaration is qualified") {
  write("load.sql",
        "USE SCHEMA works; CREATE TABLE kiln (id INT, built DATE, heat INT) CLUSTER BY (built);\n"
        "CREATE TABLE firing LIKE kiln;\n" +
            load_of("kiln", "firing"));
  CHECK(holds(run("mergelint check").out, "-- mergelint: immutable works.kiln(built)"));
}

TEST_CASE_METHOD(Repository, "each arm of a template is checked") {
  write("load.sql", load_of("kiln",
                            "(SELECT id, MAX(heat) AS heat FROM firing GROUP BY id"
                            "{% if env == 'dev' %}{% else %}, shelf{% endif %})"));
  CHECK(holds(rules(), "multi-match"));
  CHECK(keys() == "evidence");
}

TEST_CASE_METHOD(Repository, "a file that git tracks is checked though it is ignored") {
  write("build/load.sql", load_of("kiln", "firing"));
  commit();
  write(".gitignore", "build/");
  write("build/scratch.sql", load_of("rack", "firing"));
  CHECK(targets("") == "kiln");
}

TEST_CASE_METHOD(Repository, "no dbt model that may merge vanishes") {
  write("dbt_project.yml", "name: works\n");
  const auto status_of = [&](const std::string& settings) {
    write("models/kiln.sql", settings + doubled);
    return each("check", "merges", "status");
  };
  CHECK(status_of("{{ config(materialized='table', unique_key='id') }}").empty());
  CHECK(status_of("{{ config(materialized='view' if target.name == 'dev' else 'incremental', unique_key='id') }}") ==
        "analysed");
  CHECK(status_of("{{ config(materialized='upsert', unique_key='id') }}") == "skipped");
  CHECK(status_of("{{ house.nightly() }}") == "skipped");
  write("dbt_packages/house/dbt_project.yml", "name: house\n");
  write("dbt_packages/house/macros/nightly.sql",
        "{% macro nightly() %}{{ config(materialized='incremental', unique_key='id') }}{% endmacro %}");
  CHECK(status_of("{{ house.nightly() }}") == "analysed");
  write("models/mergelint.toml", "[rules]\nmulti-match = 'error'");
  CHECK(each("check", "findings", "severity") == "error");

  write("models/kiln.yml", "models: [{name: kiln, config: {materialized: incremental");
  CHECK(status_of("") == "skipped");
  CHECK(holds(run("mergelint check").err, "models/kiln.yml:"));
  CHECK(run("mergelint check").status == 2);
}

TEST_CASE_METHOD(Repository, "each version of a model has its own settings, wherever the models are") {
  write("dbt/dbt_project.yml", "name: works\nmodel-paths: [../common]\n");
  write("common/kiln.yml",
        "models: [{name: kiln, config: {unique_key: id}, versions: [{v: 1}, {v: 2, config: {materialized: "
        "incremental}}]}]");
  write("common/kiln_v1.sql", doubled);
  write("common/kiln_v2.sql", doubled);
  CHECK(targets("dbt") == "kiln_v2");
  CHECK(targets("") == "kiln_v2");
}

TEST_CASE_METHOD(Repository, "a configuration and a baseline of version 1 still hold") {
  std::filesystem::copy("fixtures/stored", path(), std::filesystem::copy_options::recursive);
  const nlohmann::json report = json("check --baseline baseline.json");
  CHECK(report["summary"]["baselined"] == nlohmann::json::parse(read("baseline.json"))["baseline"].size());
  CHECK(report["findings"].empty());
  CHECK(each("check", "merges", "dialect") == "snowflake trino snowflake snowflake snowflake");
  CHECK(keys() == "evidence unknown evidence declared declared");
  CHECK(each("check", "findings", "severity") == "error info error info");
}

}  // namespace
}  // namespace mergelint::test
