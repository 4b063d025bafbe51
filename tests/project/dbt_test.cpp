#include "project/workspace.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"
#include "syntax/ast/statement.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"

namespace mergelint::project {
namespace {

using syntax::FoundStatement;
using syntax::StatementKind;
using test::holds;

struct DbtProject {
  DbtProject() { folder.write("dbt_project.yml", "name: port\n"); }

  const Document& model(std::string_view sql, std::string_view path = "models/calls.sql") {
    const std::string location = folder.write(path, sql);
    workspace = std::make_unique<Workspace>(Options{}, std::vector{location});
    return workspace->open(location);
  }

  /// The model's last statement, which must parse unless it is marked unreadable.
  const FoundStatement& last(std::string_view sql, std::string_view path = "models/calls.sql") {
    const script::Script& script = model(sql, path).script();
    for (size_t index = 0; index < script.statements().size(); ++index) {
      const FoundStatement& statement = script.statements()[index];
      if (statement.kind != StatementKind::Load && statement.unreadable.empty()) script.parse(index);
    }
    REQUIRE_FALSE(script.statements().empty());
    return script.statements().back();
  }

  std::string_view derived(std::string_view sql) { return last(sql).span.text(); }

  test::Folder folder;
  std::unique_ptr<Workspace> workspace;
};

const std::string keyed = "{{ config(materialized='incremental', unique_key='id') }}\n";

TEST_CASE_METHOD(DbtProject, "an incremental model becomes the MERGE of its incremental branch") {
  const FoundStatement& merge = last(
      "-- calls\n{{ config(materialized='incremental', unique_key=['id', 'day'], merge_exclude_columns=['DAY'],\n"
      "  incremental_predicates=['DBT_INTERNAL_DEST.day > 7']) }}\n"
      "with f as (select id, d as day from {{ ref('logs') }}{% if is_incremental() %}, {{ this }}{% endif %})\n"
      "select * from f; -- done");
  CHECK(merge.span.text() ==
        "MERGE INTO calls AS DBT_INTERNAL_DEST\n"
        "USING (\n  with f as (select id, d as day from logs, calls)\nselect * from f\n) AS DBT_INTERNAL_SOURCE\n"
        "ON (DBT_INTERNAL_SOURCE.id = DBT_INTERNAL_DEST.id\nAND DBT_INTERNAL_SOURCE.day = DBT_INTERNAL_DEST.day\n"
        "AND (DBT_INTERNAL_DEST.day > 7))\n"
        "WHEN MATCHED THEN\n  UPDATE SET id = DBT_INTERNAL_SOURCE.id\n"
        "WHEN NOT MATCHED THEN\n  INSERT (id, day)\n  VALUES (DBT_INTERNAL_SOURCE.id, DBT_INTERNAL_SOURCE.day)\n");
  const auto line_of = [&](std::string_view text) {
    const auto at = static_cast<uint32_t>(merge.span.text().find(text));
    return Span{merge.span.fragment, at, at + 1}.place().line;
  };
  CHECK(line_of("(DBT_INTERNAL_DEST.day > 7)") == 3);
  CHECK(line_of("select * from f") == 5);
  CHECK(line_of("WHEN MATCHED") == 2);
  CHECK(merge.keyword.place().line == 2);
  CHECK_FALSE(merge.one_of_several());
}

TEST_CASE_METHOD(DbtProject, "an incremental model is loaded by its own strategy, or by its adapter's") {
  CHECK(derived("select 1 as id") == "CREATE VIEW calls AS select 1 as id");
  CHECK(last("{{ config(materialized='incremental') }} select 1").form == LoadForm::Append);
  CHECK(last(keyed + "{{ config(incremental_strategy='delete+insert') }} select 1").form == LoadForm::DeleteInsert);
  CHECK(last("-- mergelint: dialect postgres\n" + keyed + "select 1").form == LoadForm::DeleteInsert);
  CHECK(last("-- mergelint: dialect trino\n" + keyed + "select 1").form == LoadForm::Append);
  CHECK(model(keyed + "{{ config(enabled=false) }} select 1").script().statements().empty());
}

TEST_CASE_METHOD(DbtProject, "a load that only another adapter enables is named") {
  const std::string only_there = "{{ config(enabled=target.type == 'bigquery') }} select 1";
  CHECK(last("-- mergelint: dialect snowflake\n" + keyed + only_there).unreadable ==
        "it is enabled on bigquery, but not on snowflake");
  CHECK(last("-- mergelint: dialect snowflake\n" + keyed + only_there).is_for_other_engine);
  CHECK(model("-- mergelint: dialect snowflake\n" + only_there).script().statements().empty());
  CHECK(model(keyed + "{{ config(enabled=false) }} select '{{ target.type }}'").script().statements().empty());
}

TEST_CASE_METHOD(DbtProject, "a model's settings hold above its config call too") {
  CHECK(holds(derived("{% set days = 3 if is_incremental() else 900 %}" + keyed + "select {{ days }} as id"),
              "select 3 as id"));
}

TEST_CASE_METHOD(DbtProject, "the fields of a struct are not its table's columns") {
  CHECK_FALSE(holds(derived(keyed + "select latest.* from (select newest as latest from logs) r"), "SOURCE.latest"));
  CHECK(holds(derived(keyed + "select r.* from (select newest as latest from logs) r"), "SOURCE.latest"));
}

TEST_CASE_METHOD(DbtProject, "dbt_utils' two surrogate keys differ in what they make of NULL") {
  CHECK(holds(derived("select {{ dbt_utils.surrogate_key(['a']) }}"), ", '')"));
  CHECK(holds(derived("select {{ dbt_utils.generate_surrogate_key(['a']) }}"), "'_dbt_utils_surrogate_key_null_'"));
}

TEST_CASE_METHOD(DbtProject, "delete+insert takes any SQL for its key") {
  const auto with_key = [&](const std::string& key) {
    return std::string(
        derived("{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key=\"" + key +
                "\") }} select id, day from logs"));
  };
  CHECK(holds(with_key("id, day"), "DBT_INTERNAL_SOURCE.day = DBT_INTERNAL_DEST.day"));
  CHECK(holds(with_key("concat(id, day)"), "DBT_INTERNAL_SOURCE.dbt_unique_key = (concat(id, day))"));
}

TEST_CASE_METHOD(DbtProject, "a microbatch model reads one batch of each table that has an event_time") {
  folder.write("models/logs.sql", "{{ config(event_time='at') }} select 1 as at");
  folder.write("models/sources.yml",
               "sources: [{name: radio, tables: [{name: heard, config: {event_time: heard_at}}, {name: ships}]}]");
  const std::string_view sql = derived(
      "{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='at', batch_size='month') }}"
      "select at from {{ ref('logs') }} l, {{ source('radio', 'heard') }} h, {{ source('radio', 'ships') }} s");
  CHECK(holds(sql, "(SELECT * FROM logs WHERE at >= CAST('2025-05-01 00:00:00' AS TIMESTAMP)) l"));
  CHECK(holds(sql, "WHERE heard_at >= "));
  CHECK(holds(sql, ", radio.ships s"));
  CHECK(holds(sql, "NOT MATCHED BY SOURCE\n  AND DBT_INTERNAL_DEST.at >= "));
}

TEST_CASE_METHOD(DbtProject, "a file may hold several snapshots, with settings from the project") {
  folder.write("dbt_project.yml",
               "name: port\nsnapshots: {port: {+unique_key: id, +strategy: timestamp, +updated_at: at}}");
  const script::Script& script =
      model(
          "{% snapshot ships %} select id, at from ship {% endsnapshot %}\n"
          "{% snapshot crews %}{{ config(unique_key='no') }} select * from crew {% endsnapshot %}",
          "snapshots/fleet.sql")
          .script();
  REQUIRE(script.statements().size() == 2);
  CHECK(holds(script.statements()[0].span.text(), "DBT_INTERNAL_DEST.dbt_valid_from < DBT_INTERNAL_SOURCE.at"));
  CHECK(holds(script.statements()[1].span.text(), "DBT_INTERNAL_SOURCE.no = DBT_INTERNAL_DEST.no"));
  CHECK(script.parse(1).as<ast::Merge>()->inserts_matched);
}

TEST_CASE_METHOD(DbtProject, "the hooks of the project, a folder and the model add up") {
  folder.write("dbt_project.yml", "name: port\nmodels: {+post-hook: a, port: {+post-hook: [b]}}");
  const auto& settings = model("{{ config(post_hook='c') }} select 1").script().outline().settings;
  CHECK(settings == decltype(syntax::Outline::settings){{"post_hook", "a;b;c;"}});
}

TEST_CASE_METHOD(DbtProject, "a project's own macro writes the MERGE") {
  const std::string head = "{% macro snowflake__get_merge_sql(target, source, unique_key, dest_columns, predicates) %}";
  folder.write("macros/merge.sql",
               head +
                   "merge into {{ target }} t using {{ source }} s on t.{{ unique_key }} = s.{{ unique_key }}\n"
                   "when not matched then insert ({{ get_quoted_csv(dest_columns | map(attribute='name')) }}) values "
                   "(1, 2){% endmacro %}");
  CHECK(derived(keyed + "select id, at from logs") ==
        "merge into calls t using (select id, at from logs) s on t.id = s.id\nwhen not matched then insert (id, at) "
        "values (1, 2)\n");
  folder.write(
      "macros/merge.sql",
      head + "{{ return(dbt.get_merge_sql(target, source, unique_key, dest_columns, predicates)) }}{% endmacro %}");
  CHECK(derived(keyed + "select id from logs").starts_with("MERGE INTO calls AS DBT_INTERNAL_DEST\n"));
  folder.write("macros/merge.sql", "{% macro get_delete_insert_merge_sql() %}{% endmacro %}");
  CHECK(holds(last(keyed + "{{ config(incremental_strategy='delete+insert') }} select 1").unreadable,
              "replaces the strategy"));
}

TEST_CASE_METHOD(DbtProject, "settings come from the project, then properties, then the model") {
  folder.write("dbt_project.yml",
               "name: port\nvars: {key: a}\nmodels:\n  port:\n    +materialized: incremental\n    facts:\n"
               "      +unique_key: \"{{ var('key') }}\"\n      +cluster_by: [day]\n");
  const char* path = "models/facts/calls.sql";
  CHECK(holds(last("select 1", path).span.text(), "DEST.a)"));
  folder.write("models/p.yml", "models:\n  - name: calls\n    config: {unique_key: b}\n");
  CHECK(holds(last("select 1", path).span.text(), "DEST.b)"));
  CHECK(holds(last("{{ config(unique_key='c') }} select 1", path).span.text(), "DEST.c)"));
  CHECK(model("select 1", path).script().statements().front().span.text() ==
        "CREATE TABLE calls CLUSTER BY (day) AS select 1");
}

TEST_CASE_METHOD(DbtProject, "a layout is read as dbt-trino and dbt-athena give it") {
  const auto table = [&](const std::string& setting) {
    return std::string(
        model(keyed + "{{ config(" + setting + ") }} select 1").script().statements().front().span.text());
  };
  CHECK(holds(table(R"x(properties={'partitioning': "ARRAY['month(day)', 'berth']"})x"), "(month(day), berth)"));
  CHECK(holds(table("partitioned_by=['berth']"), "PARTITION BY berth"));
}

TEST_CASE_METHOD(DbtProject, "each adapter writes its own MERGE") {
  const auto on_adapter = [&](const std::string& type, const std::string& settings) {
    folder.write("requirements.txt", "dbt-" + type + "==1.9\n");
    return std::string(derived(keyed + "{{ config(" + settings + ") }} select id, fee from tolls"));
  };
  CHECK(holds(on_adapter("sqlserver", ""), "WHEN MATCHED"));
  CHECK(holds(on_adapter("spark", ""), "ON 1 = 0\nWHEN NOT MATCHED"));
  CHECK(holds(on_adapter("spark", "incremental_strategy='merge'"), "DBT_INTERNAL_SOURCE.id = DBT_INTERNAL_DEST.id"));
  CHECK(holds(on_adapter("databricks", "incremental_predicates=['a or b']"),
              "ON (a or b AND DBT_INTERNAL_SOURCE.id <=> DBT_INTERNAL_DEST.id)"));
  CHECK_FALSE(holds(on_adapter("databricks", "skip_matched_step=true"), "UPDATE"));
  CHECK_FALSE(holds(on_adapter("databricks", "skip_not_matched_step='True'"), "INSERT"));
  CHECK(holds(
      on_adapter("databricks", "not_matched_by_source_action='delete', not_matched_by_source_condition='fee = 0'"),
      "WHEN NOT MATCHED BY SOURCE AND (fee = 0) THEN"));
  CHECK(holds(on_adapter("databricks", "not_matched_by_source_action='update set fee = 0, id = 1'"), "0, id = 1"));
  const std::string athena =
      on_adapter("athena-community",
                 "incremental_strategy='merge', delete_condition='src.fee = 0', incremental_predicates=['a', 'b']");
  CHECK(holds(athena, "ON (src.id = target.id AND (a AND b))"));
  CHECK(holds(athena, "WHEN MATCHED AND (src.fee = 0) THEN"));
  CHECK(
      holds(on_adapter("duckdb", "incremental_strategy='merge', merge_update_condition='true'"), "MATCHED AND (true)"));
  CHECK(last(keyed + "{{ config(incremental_strategy='merge', merge_clauses={'when_matched': []}) }} select 1")
            .unreadable == "the setting merge_clauses is not modelled");
}

TEST_CASE_METHOD(DbtProject, "a flag lets a single key match NULLs, but not a list") {
  folder.write("dbt_project.yml", "name: port\nflags: {enable_truthy_nulls_equals_macro: true}\n");
  CHECK(holds(derived(keyed + "select id from tolls"), "IS NOT DISTINCT FROM"));
  CHECK_FALSE(holds(derived(keyed + "{{ config(unique_key=['id']) }} select id from tolls"), "DISTINCT"));
}

TEST_CASE_METHOD(DbtProject, "the manifest names the adapter where nothing else does") {
  folder.write("target/manifest.json", R"({"metadata": {"adapter_type": "bigquery"}, "nodes": {}})");
  CHECK(model("select 1").dialect().dialect == Dialect::BigQuery);
  folder.write("requirements.txt", "dbt-databricks\ndbt-spark\n");
  CHECK(holds(derived(keyed + "select 1 as id"), "<=>"));
}

TEST_CASE_METHOD(DbtProject, "macros and sources are followed") {
  folder.write("macros/m.sql", "{% macro top(n) %}limit {{ n }}{% endmacro %}");
  folder.write("models/s.yml", "sources:\n  - {name: gate, schema: raw, tables: [{name: logs, identifier: logs_v2}]}");
  CHECK(derived("select 1 from {{ source('gate', 'logs') }}, {{ source('gate', 'calls') }} "
                "{{ dbt_utils.group_by(2) }} {{ port.top(3) }}") ==
        "CREATE VIEW calls AS select 1 from raw.logs_v2, gate__calls GROUP BY 1, 2 limit 3");
}

TEST_CASE_METHOD(DbtProject, "a template's variables change only as Jinja changes them") {
  CHECK(derived("{% set l = [] %}{% for c in ['a', 'b', 'a'] %}{% do l.append(c) if c not in l %}{% endfor %}"
                "select {{ l | join(', ') }}") == "CREATE VIEW calls AS select a, b");
  CHECK(derived("{% set n = 1 %}select 0{% for c in [1, 2] %}, {{ n }}{% set n = 5 %}{% endfor %}") ==
        "CREATE VIEW calls AS select 0, 1, 1");
  CHECK(last("{% set d = {'l': ['a']} %}{% do d.l.append('b') %}select 0{% for c in d.l %}, {{ c }}{% endfor %}")
            .one_of_several());
  CHECK(holds(last(keyed + "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}").unreadable,
              "takes too long"));
}

TEST_CASE_METHOD(DbtProject, "what only dbt knows is marked or named") {
  CHECK(last(keyed + "select 1 {% if target.name == 'dev' %} limit 1 {% endif %}").one_of_several());
  CHECK(last("{{ config(materialized='incremental', unique_key=pkg.key()) }} select 1").unreadable ==
        "only dbt knows the model's unique_key");
  CHECK(holds(last(keyed + "select 1 {% if x %}").unreadable, "never closed"));
}

TEST_CASE_METHOD(DbtProject, "artifacts fill the gaps while the model is unchanged") {
  const std::string sql = "{{ pkg.setup() }} select * from logs";
  folder.write("target/manifest.json", R"({"nodes": {"model.port.calls": {"resource_type": "model",
    "original_file_path": "models/calls.sql", "config": {"materialized": "incremental", "unique_key": "id"},
    "raw_code": ")" + sql + "\"}}}");
  folder.write("target/catalog.json", R"({"nodes": {"model.port.calls": {"columns": {
    "A": {"name": "A", "type": "DATE", "index": 2}, "ID": {"name": "ID", "type": "NUMBER", "index": 1}}}}})");
  const auto& statements = model(sql).script().statements();
  CHECK(statements.front().span.text() == "CREATE TABLE calls (ID NUMBER, A DATE)");
  CHECK(holds(statements.back().span.text(), "USING (\n  select * from logs\n)"));
  CHECK(holds(statements.back().span.text(), "INSERT (ID, A)"));
  CHECK(holds(model(sql + " l").script().statements().back().unreadable, "pkg.setup may set how the model is loaded"));
}

TEST_CASE_METHOD(DbtProject, "tests that hold for every row are declarations") {
  folder.write("models/logs.sql", "select 1");
  folder.write("models/p.yml", R"(
models:
  - name: logs
    tests:
      - dbt_utils.unique_combination_of_columns: {arguments: {combination_of_columns: [a, b]}}
    columns:
      - {name: a, data_tests: [not_null, unique: {config: {where: b = 1}}]}
      - {name: b, tests: [unique: {severity: warn}, not_null: {config: {limit: 0}}]}
)");
  const auto facts = model("select 1").library().tested_facts({"logs"}, Dialect::Snowflake);
  REQUIRE(facts.size() == 2);
  CHECK(facts[0]->kind == catalog::Declaration::Kind::UniqueOrNull);
  CHECK(facts[0]->columns.size() == 2);
  CHECK(facts[1]->kind == catalog::Declaration::Kind::NotNull);
  CHECK(facts[1]->origin.place().line == 7);
}

TEST_CASE_METHOD(DbtProject, "tests that the project lets fail declare nothing") {
  folder.write("dbt_project.yml", "name: port\ndata_tests: {port: {+severity: warn}}\n");
  folder.write("models/logs.sql", "select 1");
  folder.write("models/p.yml",
               "models: [{name: logs, columns: [{name: a, tests: [unique, not_null: {severity: error}]}]}]");
  const auto facts = model("select 1").library().tested_facts({"logs"}, Dialect::Snowflake);
  REQUIRE(facts.size() == 1);
  CHECK(facts[0]->kind == catalog::Declaration::Kind::NotNull);
}

TEST_CASE_METHOD(DbtProject, "a revision renders again only the models that read what changed") {
  const std::string macros = folder.write("macros/m.sql", "{% macro cap() %}7{% endmacro %}");
  const std::string plain = folder.write("models/plain.sql", keyed + "select id from logs");
  const Document& capped = model(keyed + "select id from logs where id < {{ cap() }}");
  const script::Script* before[] = {&workspace->open(plain).script(), &capped.script()};
  const auto revised =
      workspace->revised({{macros, File::of(SourceFile::from_bytes("m.sql", "{% macro cap() %}8{% endmacro %}"))}});
  CHECK(&revised->open(plain).script() == before[0]);
  CHECK(holds(revised->open(capped.location()).script().statements().back().span.text(), "id < 8"));
  CHECK(holds(before[1]->statements().back().span.text(), "id < 7"));
}

TEST_CASE_METHOD(DbtProject, "a broken dbt_project.yml is an error") {
  folder.write("dbt_project.yml", "name: [port\n");
  CHECK_THROWS_AS(model("select 1").script(), InputError);
}

}  // namespace
}  // namespace mergelint::project
