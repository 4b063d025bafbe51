// Keys that only seem to be unique, and repairs that only seem to repair.

#include <fmt/format.h>

#include "cli/repository.hpp"

namespace mergelint::test {
namespace {

struct Seeming : Repository {
  std::string key_of(const std::string& dialect, const std::string& tables, const std::string& source) const {
    write("load.sql", tables + load_of("kiln", source));
    return each("check --dialect " + dialect, "merges", "source_key");
  }
  /// The repaired script, or the refusal.
  std::string repaired(const std::string& dialect, const std::string& flags, const std::string& script) const {
    write("load.sql", script);
    const Ran ran = run(fmt::format("mergelint fix load.sql --dialect {} {}", dialect, flags));
    return holds(ran.err, "not repaired") ? ran.err : read("load.sql");
  }
};

TEST_CASE_METHOD(Seeming, "a cast keeps a key only if its type is known in full") {
  const auto key = [&](const std::string& dialect, const std::string& from, const std::string& to) {
    return key_of(dialect, fmt::format("CREATE TABLE firing (id {} PRIMARY KEY, heat INT);\n", from),
                  fmt::format("(SELECT CAST(id AS {}) AS id, heat FROM firing)", to));
  };
  CHECK(key("postgres", "TEXT", "name") == "unknown");
  CHECK(key("tsql", "NVARCHAR(200)", "sysname") == "unknown");
  CHECK(key("oracle", "NUMBER", "FLOAT(3)") == "unknown");
  CHECK(key("tsql", "INT", "NVARCHAR(20)") == "proven");
  CHECK(key("tsql", "INT", "NVARCHAR(MAX)") == "proven");
}

TEST_CASE_METHOD(Seeming, "a cast to one code page is not the cast to Unicode") {
  CHECK(key_of("tsql", "CREATE TABLE firing (id NVARCHAR(9));\n",
               "(SELECT DISTINCT CAST(id AS NVARCHAR(9)) AS wide, CAST(id AS VARCHAR(9)) AS id, 1 AS heat "
               "FROM firing)") != "proven");
}

TEST_CASE_METHOD(Seeming, "a source without DDL need not have the target's collation") {
  const std::string source = "(SELECT id, MAX(heat) AS heat FROM firing GROUP BY id)";
  CHECK(key_of("snowflake", "CREATE TABLE kiln (id TEXT COLLATE 'en-ci', heat INT);\n", source) == "unknown");
  CHECK(key_of("snowflake", "CREATE TABLE kiln (id TEXT, heat INT);\n", source) == "proven");
}

TEST_CASE_METHOD(Seeming, "explain proves a key only if every expansion of the script does") {
  write("load.sql", R"(CREATE TEMP TABLE firing AS SELECT id, MAX(heat) AS heat FROM gauge GROUP BY id;
{% if dry %}
SELECT 1;
{% else %}
INSERT INTO firing SELECT id, heat FROM spare_gauge;
{% endif %}
)" + load_of("kiln", "firing"));
  CHECK(holds(run("mergelint explain load.sql --dialect snowflake").out, "unknown whether it holds a key twice"));
}

TEST_CASE_METHOD(Seeming, "a fix does not repeat a parameter that is bound by its position") {
  const std::string tables =
      "CREATE TABLE kiln (id INT, lit DATE, heat INT) PARTITION BY RANGE (lit) (PARTITION p VALUES LESS THAN "
      "(MAXVALUE));\nCREATE TABLE firing (id INT, lit DATE, heat INT);\n";
  const std::string merge =
      "MERGE INTO kiln t USING (SELECT * FROM firing WHERE lit >= :since) s ON (t.id = s.id AND t.lit = s.lit) "
      "WHEN MATCHED THEN UPDATE SET heat = s.heat";
  const std::string dynamic = tables + "BEGIN EXECUTE IMMEDIATE '" + merge + "' USING since; END;\n/\n";
  CHECK(repaired("oracle", "", dynamic) == dynamic);
  CHECK(holds(repaired("oracle", "", tables + merge + ";\n"), "t.lit >= :since"));
}

TEST_CASE_METHOD(Seeming, "a later row that ON filters out does not take the place of one that matches") {
  const std::string dialect = GENERATE("snowflake", "postgres", "tsql");
  const std::string script = repaired(dialect, "--keep-latest shift", R"(CREATE TABLE kiln (id INT, heat INT);
CREATE TABLE firing (id INT, site INT, shift INT, heat INT);
INSERT INTO kiln VALUES (1, 0);
INSERT INTO firing VALUES (1, 5, 1, 700), (1, 5, 2, 811), (1, 6, 3, 900);
MERGE INTO kiln t USING firing s ON t.id = s.id AND s.site BETWEEN 4 AND 5 WHEN MATCHED THEN UPDATE SET heat = s.heat;
SELECT heat FROM kiln;
)");
  CAPTURE(script);
  CHECK(holds(script, "PARTITION BY s.id, CASE WHEN s.site BETWEEN 4 AND 5 THEN 1 ELSE 0 END"));
  CHECK(holds(run("mergelint run load.sql --dialect " + dialect).out, "811"));
}

TEST_CASE_METHOD(Seeming, "a repair does not write down what a model's predicate expands to today") {
  write("dbt_project.yml", "name: pottery\nprofile: pottery\nvars: {site: 5}\n");
  write("profiles.yml", "pottery:\n  target: dev\n  outputs:\n    dev: {type: snowflake}\n");
  write("models/kiln.sql", R"({{ config(materialized='incremental', unique_key='id',
  incremental_predicates=["DBT_INTERNAL_SOURCE.site = " ~ var('site')]) }}
select id, site, shift, heat from {{ ref('firing') }}
)");
  CHECK(holds(run("mergelint fix models/kiln.sql --keep-latest shift").err, "a template writes ON's filter"));
}

TEST_CASE_METHOD(Seeming, "of a stream's two rows for an update, the new one is the later") {
  CHECK(holds(repaired("snowflake", "--keep-latest shift", R"(CREATE TABLE firing (id INT, shift INT, heat INT);
CREATE STREAM fired ON TABLE firing;
MERGE INTO kiln t USING fired s ON t.id = s.id
WHEN MATCHED AND s.metadata$action = 'DELETE' THEN DELETE
WHEN MATCHED THEN UPDATE SET heat = s.heat;
)"),
              "s.metadata$action DESC"));
}

TEST_CASE_METHOD(Seeming, "no tie is broken by a column that the engine cannot sort") {
  const auto order = [&](const std::string& dialect, const std::string& type) {
    return repaired(
        dialect, "--keep-latest shift",
        fmt::format("CREATE TABLE firing (id INT, shift INT NOT NULL, heat {});\n", type) +
            "MERGE INTO kiln t USING firing s ON (t.id = s.id) WHEN MATCHED THEN UPDATE SET heat = s.heat;");
  };
  CHECK(holds(order("postgres", "point"), "ORDER BY s.shift DESC)"));
  CHECK(holds(order("tsql", "NTEXT"), "ORDER BY s.shift DESC)"));
  CHECK(holds(order("oracle", "CLOB"), "ORDER BY s.shift DESC)"));
  CHECK(holds(order("postgres", "TEXT"), "ORDER BY s.shift DESC, s.heat)"));
}

TEST_CASE_METHOD(Seeming, "a repair does not hide a pseudo-column behind a star") {
  CHECK(
      holds(repaired("bigquery", "--keep-latest shift",
                     "MERGE kiln t USING firing s ON t.id = s.id WHEN MATCHED THEN UPDATE SET lit = s._PARTITIONTIME;"),
            "* leaves out _PARTITIONTIME"));
  CHECK(holds(repaired("snowflake", "--keep-latest shift",
                       "MERGE INTO kiln t USING firing s ON t.id = s.id WHEN MATCHED THEN UPDATE SET heat = s.level;"),
              "QUALIFY"));
}

TEST_CASE_METHOD(Seeming, "a key is not widened by a column that is stored cut") {
  CHECK(holds(repaired("snowflake", "--widen-key", R"(MERGE INTO kiln t
USING (SELECT id, lit, MAX(heat) AS heat FROM firing GROUP BY id, lit) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET heat = s.heat
WHEN NOT MATCHED THEN INSERT (id, lit, heat) VALUES (s.id, s.lit::DATE, s.heat);
)"),
              "not repaired"));
}

}  // namespace
}  // namespace mergelint::test
