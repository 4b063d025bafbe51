#include <fmt/format.h>

#include "cli/repository.hpp"

namespace mergelint::test {
namespace {

constexpr const char* grouped_load = R"(MERGE INTO bin t
USING (SELECT bin_id, shift, SUM(qty) AS qty FROM tally GROUP BY bin_id, shift) s
ON (t.bin_id = s.bin_id)
WHEN MATCHED THEN UPDATE SET qty = s.qty
WHEN NOT MATCHED THEN INSERT (bin_id, shift, qty) VALUES (s.bin_id, s.shift, s.qty);
)";

struct Repairing : Repository {
  void write_project(const std::string& adapter) const {
    write("dbt_project.yml", "name: yard\nprofile: yard\n");
    write("profiles.yml", fmt::format("yard:\n  target: dev\n  outputs:\n    dev: {{type: {}}}\n", adapter));
  }
};

TEST_CASE_METHOD(Repairing, "both repairs leave a proven and valid load on every engine") {
  const std::string dialect =
      GENERATE("snowflake", "bigquery", "databricks", "trino", "postgres", "duckdb", "tsql", "oracle");
  const std::string repair = GENERATE("--keep-latest shift", "--widen-key");
  CAPTURE(dialect, repair);
  write("mergelint.toml", fmt::format("dialect = '{}'", dialect));
  write("load.sql", grouped_load);
  const Ran ran = run("mergelint fix load.sql:2 " + repair);
  CAPTURE(ran.out, ran.err);
  CHECK(ran.status == 0);
  CHECK(keys() == "proven");
  CHECK(rules("--select multi-match,duplicate-insert,invalid-merge").empty());
}

TEST_CASE_METHOD(Repairing, "the command that a finding prints runs as printed") {
  write("my loads/it's.sql", grouped_load);
  const std::string help = json("check --dialect postgres").at("findings").at(0).at("help");
  const Ran ran = run(help.substr(help.rfind("mergelint fix")));
  CHECK(holds(ran.out, "when shift changes, a second row is inserted"));
  CHECK(holds(read("my loads/it's.sql"), "AND t.shift IS NOT DISTINCT FROM s.shift)"));
}

TEST_CASE_METHOD(Repairing, "keeping the latest row breaks ties, and keeps the rows whose key is NULL") {
  write("load.sql", R"(create table bin (bin_id int, qty int, day int);
create table tally (bin_id int, qty int, day int);
insert into tally values (1, 7, 2), (1, 5, 2), (1, 9, 1), (1, 8, null), (null, 3, 1), (null, 4, 1);
merge into bin t using tally s on t.bin_id = s.bin_id
when matched then update set qty = s.qty, day = s.day
when not matched then insert (bin_id, qty, day) values (s.bin_id, s.qty, s.day);
select sum(qty) as total from bin;
)");
  const std::string dialect = GENERATE("snowflake", "postgres");
  REQUIRE(run("mergelint fix load.sql --keep-latest day --ignore nullable-key --dialect " + dialect).status == 0);
  CHECK(holds(read("load.sql"), "partition by s.bin_id order by s.day desc nulls last, s.qty"));
  CHECK(holds(run("mergelint run load.sql --dialect " + dialect).out, "12"));
}

TEST_CASE_METHOD(Repairing, "a model is repaired in all its branches, or in its unique_key") {
  const std::string adapter = GENERATE("snowflake", "trino");
  const std::string config =
      "{{ config(materialized='incremental', incremental_strategy='merge', unique_key='bin_id',\n"
      "  post_hook='analyze {{ this }}') }}\n";
  write_project(adapter);
  write("models/bin.sql", config +
                              "select bin_id, shift, sum(qty) as qty from raw.tally\n"
                              "{% if is_incremental() %} where qty > 0 {% endif %}\ngroup by 1, 2 -- by shift\n");
  SECTION("latest") {
    CHECK(run("mergelint fix models/bin.sql --keep-latest shift").status == 0);
    CHECK(read("models/bin.sql").starts_with(config + "\nselect"));
  }
  SECTION("wider") {
    CHECK(run("mergelint fix models/bin.sql --widen-key").status == 0);
    CHECK(holds(read("models/bin.sql"), "unique_key=['bin_id', 'shift']"));
  }
  CHECK(keys() == "proven");
}

TEST_CASE_METHOD(Repairing, "a repair that cannot be right says why, and changes nothing") {
  const auto refuses = [&](const std::string& load, const std::string& arguments, const char* cause) {
    write("load.sql", load);
    const Ran ran = run("mergelint fix " + arguments);
    CAPTURE(arguments, ran.err);
    CHECK(ran.status == 2);
    CHECK(holds(ran.err, cause));
    CHECK(read("load.sql") == load);
  };
  refuses(grouped_load, "load.sql --keep-latest seen_at", "choose among bin_id, shift, qty");
  refuses(grouped_load, "load.sql --keep-latest bin_id", "the same in all the rows");
  refuses(grouped_load, "load.sql:9 --widen-key", "no MERGE covers line 9");
  refuses(grouped_load, ". --widen-key", "FILE:LINE");
  refuses(grouped_load, "load.sql --widen-key --keep-latest shift", "choose one");
  refuses(load_of("kiln", "firing"), "load.sql --widen-key", "try --keep-latest");
  refuses(load_of("kiln", "(SELECT id, MAX(heat) AS heat FROM firing GROUP BY id)"), "load.sql --keep-latest heat",
          "already");
  refuses(
      "MERGE INTO kiln t USING firing s ON t.id = s.id AND s.at < t.closed_at WHEN MATCHED THEN UPDATE SET heat = 1;",
      "load.sql --keep-latest at", "equalities alone");
}

TEST_CASE_METHOD(Repairing, "unproven keys take one line, and their query runs") {
  const std::string tables = "CREATE TABLE firing (id INT, heat INT);\nCREATE TABLE kiln (id INT, heat INT);\n";
  write("ddl.sql", tables);
  write("load.sql", load_of("kiln", "(SELECT id, heat -- as read\nFROM firing)") + load_of("oven", "firing"));
  CHECK(run("mergelint check")
            .out.starts_with("info[unproven-source-key]: load.sql:1: nothing shows that the source has one row per id "
                             "(and 1 more); mergelint probe"));
  const std::string help = json("check").at("findings").at(0).at("help");
  const size_t begin = help.find("SELECT");
  write("query.txt",
        tables + "INSERT INTO firing VALUES (41, 1), (41, 2);\n" + help.substr(begin, help.find("> 1") + 3 - begin));
  CHECK(holds(run("mergelint run query.txt").out, "41"));
}

TEST_CASE_METHOD(Repairing, "GitHub gets a pull request's own findings first") {
  for (const char* name : {"a.sql", "b.sql"}) write(name, grouped_load);
  commit();
  REQUIRE(run("git update-ref refs/remotes/origin/trunk HEAD").status == 0);
  write("b.sql", grouped_load + load_of("kiln", "(SELECT DISTINCT id, heat FROM firing)"));
  commit();
  const std::string out = run("GITHUB_BASE_REF=trunk mergelint check --format github").out;
  CHECK(out.starts_with("::warning file=b.sql,line=6,"));
  CHECK(holds(out, "file=a.sql"));
  const Ran without_base = run("GITHUB_REF= GITHUB_BASE_REF=gone mergelint check --format github");
  CHECK(without_base.out.starts_with("::warning file=a.sql"));
  CHECK(holds(without_base.err, "lacks the pull request's base"));
}

TEST_CASE_METHOD(Repairing, "a SARIF result keeps the identity that GitHub reads when its line moves") {
  const auto identity = [&] {
    const auto result = nlohmann::json::parse(run("mergelint check --format sarif").out)["runs"][0]["results"][0];
    return result.at("partialFingerprints").at("primaryLocationLineHash");
  };
  write("load.sql", grouped_load);
  const nlohmann::json first = identity();
  write("load.sql", std::string("-- a remark\n\n") + grouped_load);
  CHECK(identity() == first);
}

TEST_CASE_METHOD(Repairing, "an export of key columns lists no table's columns, and no foreign key is unique") {
  write("load.sql", load_of("kiln", "firing"));
  const std::string heading = "constraint_name,table_name,column_name,ordinal_position\n";
  write("keys.csv", heading + "firing_id_fkey,firing,id,1\nkiln_pkey,kiln,id,1\n");
  CHECK(rules("--dialect postgres --schema keys.csv") == "unproven-source-key");
  write("columns.csv", "table_name,column_name,data_type\nfiring,id,integer\nfiring,heat,integer\n");
  const std::string check = "check --dialect postgres --schema keys.csv --schema columns.csv";
  CHECK(each(check, "merges", "source_key") == "unknown");
  write("keys.csv", heading + "firing_pkey,firing,id,1\n");
  CHECK(each(check, "merges", "source_key") == "declared");
}

TEST_CASE_METHOD(Repairing, "dbt_constraints' tests declare keys") {
  write_project("snowflake");
  write("models/tally.sql", "select bin_id, shift, qty from raw.tally");
  write("models/bin.sql",
        "{{ config(materialized='incremental', unique_key=['bin_id', 'shift']) }}\nselect * from {{ ref('tally') }}");
  write("models/tally.yml",
        "models:\n- name: tally\n  tests:\n  - dbt_constraints.primary_key: {column_names: [bin_id, shift]}\n");
  CHECK(keys() == "declared");
}

}  // namespace
}  // namespace mergelint::test
