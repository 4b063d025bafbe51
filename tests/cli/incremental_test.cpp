// Every load that dbt runs, and how a second run compares with a full refresh.

#include "cli/repository.hpp"

namespace mergelint::test {
namespace {

struct Orchard : Repository {
  Orchard() { write("dbt_project.yml", "name: orchard\n"); }

  void model(const std::string& settings, const std::string& sql) {
    write("models/picked.sql", "{{ config(materialized='incremental', " + settings + ") }}\n" + sql);
  }
  std::string verdict(const std::string& flags = "") const {
    const std::string out = run("mergelint verify --incremental picked --cases 500 " + flags).out;
    return out.substr(0, out.find(':'));
  }
};

const std::string newer =
    "{% if is_incremental() %} where picked_at > (select max(picked_at) from {{ this }}) {% endif %}";

TEST_CASE_METHOD(Orchard, "each load is listed with its form") {
  model("incremental_strategy='delete+insert', unique_key='pick_id'", "select pick_id from pick");
  write("models/graded.py", "def model(dbt, session):\n    dbt.config(materialized=\"incremental\")\n");
  write("models/counted.py", "def model(dbt, session):\n    dbt.config(materialized='table')\n");
  write(
      "snapshots/trees.yml",
      "snapshots: [{name: trees, relation: ref('tree'), config: {unique_key: id, strategy: check, check_cols: all}}]");
  const std::string json = run("mergelint check --format json").out;
  for (const char* form : {"delete+insert", "python", "snapshot"})
    CHECK(holds(json, std::string("\"form\": \"") + form));
  CHECK(holds(run("mergelint check").out, "3 loads found in 4 files: 2 analysed, 1 skipped"));
}

TEST_CASE_METHOD(Orchard, "late and changed rows count only if they are asked for") {
  model("incremental_strategy='append'", "select pick_id, picked_at from pick " + newer);
  write("facts.sql", "-- mergelint: unique pick(pick_id)");
  CHECK(verdict() == "same");
  CHECK(verdict("--late-rows") == "different");
  CHECK(verdict("--changed-rows") == "different");
  model("unique_key='pick_id'", "select pick_id, picked_at from pick " + newer);
  CHECK(verdict("--changed-rows") == "same");
}

TEST_CASE_METHOD(Orchard, "a row that changes leaves the range of a predicate") {
  model("unique_key='pick_id', incremental_predicates=['DBT_INTERNAL_DEST.updated_at >= current_date - 3']",
        "select pick_id, updated_at from pick {% if is_incremental() %} where updated_at >= current_date - 3 {% endif "
        "%}");
  CHECK(verdict() == "same");
  CHECK(verdict("--changed-rows") == "different");
}

TEST_CASE_METHOD(Orchard, "what a replay does not run makes its verdict unknown") {
  model("unique_key='pick_id', pre_hook='delete from picked'", "select pick_id, picked_at from pick " + newer);
  CHECK(verdict() == "unknown");
  const Ran missing = run("mergelint verify --incremental plucked");
  CHECK(missing.status == 2);
  CHECK(holds(missing.err, "no dbt model of that name"));
}

TEST_CASE_METHOD(Orchard, "a column that a view reads and its table lacks makes the verdict unknown") {
  write("load.sql", R"(CREATE TABLE pick (id INT PRIMARY KEY, picked_at TIMESTAMP NOT NULL);
CREATE VIEW ripe AS SELECT id, picked_at, kilos FROM pick;
MERGE INTO crate t USING (SELECT * FROM ripe WHERE picked_at > (SELECT MAX(picked_at) FROM crate)) s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, picked_at, kilos) VALUES (s.id, s.picked_at, s.kilos);
)");
  CHECK(holds(run("mergelint verify --incremental load.sql").out, "unknown: pick has no column kilos"));
}

TEST_CASE_METHOD(Orchard, "the default of an env_var finds faults, and proves nothing") {
  const auto keeping = [&](const std::string& count, const std::string& days) {
    model("unique_key='tree_id'",
          "select tree_id, kilos from pick where picked_at > dateadd(day, -" + days +
              ", current_date) qualify row_number() over (partition by tree_id order by pick_id) <= " + count);
  };
  keeping("{{ env_var('KEPT', '2') }}", "3");
  CHECK(keys() == "evidence");
  keeping("{{ env_var('KEPT', '1') }}", "3");
  CHECK(keys() == "unknown");
  keeping("1", "{{ env_var('DAYS', '3') }}");
  CHECK(keys() == "proven");
}

TEST_CASE_METHOD(Orchard, "a current manifest gives the query that cannot be rendered") {
  const std::string query = "{% for part in parts() %} {{ part }} {% endfor %}";
  model("unique_key='tree_id'", query);
  CHECK_FALSE(holds(rules(), "multi-match"));
  write(
      "target/manifest.json",
      R"({"nodes": {"model.orchard.picked": {"resource_type": "model", "name": "picked", "original_file_path": "models/picked.sql",
           "config": {"materialized": "incremental", "unique_key": "tree_id"},
           "compiled_code": "select tree_id, sum(kilos) as kilos from pick group by tree_id, grade",
           "raw_code": "{{ config(materialized='incremental', unique_key='tree_id') }}\n)" +
          query + R"("}}})");
  CHECK(holds(rules(), "multi-match"));
}

TEST_CASE_METHOD(Orchard, "explain shows the statements that replace a key's rows") {
  model("incremental_strategy='delete+insert', unique_key='tree_id'", "select tree_id, kilos from pick");
  const std::string out = run("mergelint explain models/picked.sql").out;
  CHECK(holds(out, "delete+insert of picked at"));
  CHECK(holds(out, "DELETE FROM picked"));
  CHECK(holds(out, "INSERT INTO picked (tree_id, kilos)"));
}

}  // namespace
}  // namespace mergelint::test
