// What `probe` prints, and what a saved result does. `./dev conformance probe` runs the query on real engines.

#include <fmt/format.h>

#include "cli/shell.hpp"
#include "dialect/dialect.hpp"
#include "support/catch.hpp"
#include "support/sql.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/parse/parser.hpp"

namespace mergelint::test {
namespace {

constexpr const char* refund_load =
    "MERGE INTO ticket t USING refund s ON (t.ticket_no = s.ticket_no)\n"
    "WHEN MATCHED THEN UPDATE SET fare = s.fare\n"
    "WHEN NOT MATCHED THEN INSERT (ticket_no, sold_on, fare) VALUES (s.ticket_no, s.sold_on, s.fare);\n";

struct Probing : Shell {
  std::string probe(const std::string& sql, const std::string& flags = "") const {
    write("load.sql", sql);
    return run("mergelint probe load.sql " + flags).out;
  }

  /// Each row begins at its measure.
  void save(const std::string& sql, const std::vector<std::string>& rows) const {
    const std::string query = probe(sql);
    const std::string id = query.substr(query.find("'p") + 1, 13);
    std::string csv =
        "PROBE_ID,PROBE_FILE,PROBE_TARGET,MEASURE,SUBJECT,CHECKED_ROWS,REPEATED_KEYS,MOST_COPIES,DIFFERING_ROWS,"
        "NULL_ROWS,CLUSTERING\n";
    for (const std::string& row : rows) csv += fmt::format("{},load.sql,ticket,{}\n", id, row);
    write("probe.csv", csv);
  }

  std::string check() const { return run("mergelint check load.sql --schema probe.csv").out; }
};

std::string order_row(std::string_view measure, std::string_view column, double depth) {
  return fmt::format(
      "{0},{1},,,,,,\"{{\n  \"\"cluster_by_keys\"\" : \"\"LINEAR({1})\"\",\n  \"\"total_partition_count\"\" : 600,\n"
      "  \"\"average_depth\"\" : {2}\n}}\"",
      measure, column, depth);
}

TEST_CASE_METHOD(Probing, "a probe is one query in every dialect") {
  for (const Dialect dialect : all_dialects()) {
    const std::string text = probe(fmt::format("-- mergelint: cluster ticket(sold_on, fare)\n{}", refund_load),
                                   fmt::format("--dialect {}", dialect_name(dialect)));
    CAPTURE(text);
    CHECK(holds(text, "--   refund, 3 times\n"));
    CHECK(holds(text, "'source key'"));
    CHECK(holds(text, "t.sold_on <> s.sold_on"));
    CHECK(syntax::parse_statement(sql(text.substr(0, text.rfind(';'))), dialect)->as<ast::QueryPtr>() != nullptr);
  }
}

TEST_CASE_METHOD(Probing, "a probe copies nothing that writes, and says what it leaves out") {
  const auto left_out = [&](std::string_view with, std::string_view source, const char* dialect) {
    const std::string text =
        probe(fmt::format("{} MERGE INTO ticket t USING {} s ON t.k = s.k WHEN MATCHED THEN UPDATE SET v = s.v;", with,
                          source),
              fmt::format("--dialect {}", dialect));
    CAPTURE(text);
    CHECK(holds(text, "'target size'"));
    CHECK_FALSE(holds(text, "'source key'"));
    return text;
  };
  CHECK(holds(left_out("WITH gone AS (DELETE FROM refund RETURNING *)", "gone", "postgres"), "changes or locks rows"));
  CHECK(holds(left_out("", "(SELECT * FROM refund FOR UPDATE)", "postgres"), "changes or locks rows"));
  CHECK(holds(left_out("", "(SELECT k, take_seat (k) AS v FROM refund)", "postgres"), "take_seat (k) may change data"));
  CHECK(holds(left_out("", "(SELECT k, app.take(k) AS v FROM refund)", "postgres"), "app.take(k) may change data"));
  CHECK(holds(left_out("", "drain_queue()", "postgres"), "drain_queue() may change data"));
  CHECK(holds(left_out("CREATE VIEW taken AS SELECT k, take(k) AS v FROM refund;", "taken", "postgres"), "may change"));
  CHECK(holds(left_out("", "(SELECT k, ids.nextval AS v FROM refund)", "snowflake"), "changes a sequence"));
  CHECK(holds(left_out("", "(SELECT * FROM refund WHERE d = :day)", "snowflake"), "the variable :day"));
  CHECK(holds(left_out("DECLARE since DATE;", "(SELECT * FROM refund WHERE d > since)", "bigquery"), "variable since"));
  CHECK(holds(left_out("", "#batch", "tsql"), "#batch is temporary"));
  CHECK(holds(left_out("", "{{ stage }}.refund", "snowflake"), "a template fills in"));
}

TEST_CASE_METHOD(Probing, "a probe names tables as the load's session would") {
  const std::string text = probe(fmt::format(
      "USE SCHEMA fleet.core; CREATE STREAM refund ON TABLE raw.refund APPEND_ONLY = TRUE;\n{}", refund_load));
  CHECK(holds(text, "fleet.core.refund, 3 times; a stream, which is read without being consumed"));
  CHECK(holds(text, "SYSTEM$CLUSTERING_INFORMATION('fleet.core.ticket', '(sold_on)')"));
}

TEST_CASE_METHOD(Probing, "SQL Server's CTEs stand before the probe, unless their names clash") {
  const std::string load =
      "WITH {0} AS (SELECT * FROM refund) MERGE {1} t USING {0} s ON t.k = s.k WHEN MATCHED THEN UPDATE SET v = s.v;\n";
  const auto with = [&](const char* cte, const char* target) { return fmt::format(fmt::runtime(load), cte, target); };
  const std::string text = probe(with("a", "x") + with("b", "y") + with("a", "z"), "--dialect tsql");
  CHECK(holds(text, "\nWITH a AS (SELECT * FROM refund),\nb AS (SELECT * FROM refund)\nSELECT"));
  CHECK(holds(text, "load.sql:3: it shares the name a"));
}

TEST_CASE_METHOD(Probing, "a file's name cannot end the probe's comment or its string") {
  write("it's\nDROP.sql", "MERGE INTO t USING #s s ON t.k = s.k WHEN MATCHED THEN UPDATE SET v = s.v;");
  const std::string text = run("mergelint probe --dialect tsql").out;
  CHECK(holds(text, "--   it's\\nDROP.sql:1"));
  CHECK(holds(text, "'it''s"));
}

TEST_CASE_METHOD(Probing, "a probe of dbt models can leave their names to dbt") {
  write("dbt_project.yml", "name: ferry\n");
  write("models/stops.sql", "select * from {{ source('raw', 'stop') }}\n");
  write("models/Calls.sql",
        "{{ config(materialized='incremental', unique_key='call_id') }}\n"
        "select c.call_id, s.port from {{ source('raw', 'calls') }} c join {{ ref('stops') }} s on s.id = c.stop_id\n"
        "{% if is_incremental() %} where c.call_id > (select max(call_id) from {{ this }}) {% endif %}\n");
  CHECK(holds(run("mergelint probe").out, "use `mergelint probe --dbt`"));
  const std::string text = run("mergelint probe --dbt").out;
  CHECK(holds(text, "from {{ source('raw', 'calls') }} c join {{ ref('stops') }} s"));
  CHECK(holds(text, "(select max(call_id) from {{ ref(\"Calls\") }})"));
  CHECK(holds(text, "SYSTEM$CLUSTERING_INFORMATION('{{ ref(\"Calls\") }}', '(call_id)')"));
}

TEST_CASE_METHOD(Probing, "with nothing to probe, it says so") {
  write("load.sql", "SELECT 1;");
  const Ran ran = run("mergelint probe");
  CHECK(ran.status == 2);
  CHECK(holds(ran.err, "there is no load to probe"));
}

TEST_CASE_METHOD(Probing, "the measured order of rows is a layout where there is no cluster key") {
  save(refund_load, {"target size,all rows,40000000000,,,,,", order_row("key order", "ticket_no", 590),
                     order_row("order", "sold_on", 1.5), "column,sold_on,70,,,0,0,"});
  const std::string text = check();
  CHECK(holds(text, "info[missing-pruning-column]: ticket is stored in order of sold_on"));
  CHECK(holds(text, "ticket has 40,000,000,000 rows"));
  CHECK(holds(text, "a value of sold_on in 1.5 of 600 partitions"));
  CHECK(holds(text, "safe once you declare this"));

  save(refund_load, {order_row("key order", "ticket_no", 2), order_row("order", "sold_on", 1.5)});
  CHECK_FALSE(holds(check(), "prun"));
  save(refund_load, {order_row("key order", "ticket_no", 590), order_row("order", "sold_on", 400)});
  CHECK_FALSE(holds(check(), "prun"));
}

TEST_CASE_METHOD(Probing, "a column that was seen to change keeps the fix unsafe after the load is edited") {
  const std::string facts = "-- mergelint: cluster ticket(sold_on)\n-- mergelint: immutable ticket(sold_on)\n";
  save(facts + refund_load, {"column,sold_on,70,,,2,0,"});
  CHECK_FALSE(holds(check(), "missing-pruning-column"));
  std::string edited = facts + refund_load;
  write("load.sql", edited.replace(edited.find("= s.fare"), 8, "= s.fare + 1"));
  CHECK(holds(run("mergelint fix load.sql --diff").out, "t.sold_on = s.sold_on"));
  CHECK_FALSE(holds(run("mergelint fix load.sql --diff --schema probe.csv").out, "t.sold_on = s.sold_on"));
  CHECK(holds(check(), "the fix is not safe, as the probe found sold_on different in 2 of 70 matching rows"));
  CHECK(holds(check(), "info[stale-probe]"));
}

TEST_CASE_METHOD(Probing, "a change to a view makes the result stale") {
  write("view.sql", "CREATE VIEW refund AS SELECT * FROM claim;");
  write("mergelint.toml", "");
  const std::string query = probe(refund_load);
  write("probe.json", fmt::format(R"json([{{"probe_id": "{}", "probe_file": "load.sql", "probe_target": "ticket",
      "measure": "source key", "subject": "ticket_no", "checked_rows": "1,200", "repeated_keys": 1, "most_copies": 2,
      "differing_rows": null, "null_rows": 0}}])json",
                                  query.substr(query.find("'p") + 1, 22)));
  write("mergelint.toml", "schema = ['probe.json']\n");
  CHECK(holds(run("mergelint check").out, "1 key more than once in 1,200 rows"));
  write("view.sql", "CREATE VIEW refund AS SELECT * FROM claim WHERE settled;");
  const std::string text = run("mergelint check").out;
  CHECK(holds(text, "stale-probe"));
  CHECK_FALSE(holds(text, "multi-match"));
  CHECK(holds(run("rm view.sql; mergelint check").out, "multi-match"));
}

TEST_CASE_METHOD(Probing, "an empty source shows nothing, and a missing figure is no zero") {
  save(refund_load, {"source key,refund(ticket_no),0,0,0,,0,"});
  CHECK(holds(check(), "the source was empty when it was probed"));
  CHECK_FALSE(holds(check(), "declare it"));
  save(refund_load, {"source key,refund(ticket_no),12,,1,,0,"});
  const Ran ran = run("mergelint check load.sql --schema probe.csv");
  CHECK(ran.status == 2);
  CHECK(holds(ran.err, "probe.csv:2: this row of a probe's result has no REPEATED_KEYS"));
}

TEST_CASE_METHOD(Probing, "each engine's schema query is a query that names its scope") {
  for (const char* name : {"bigquery", "databricks", "postgres", "duckdb", "tsql", "trino", "redshift"}) {
    const std::string text = run(fmt::format("mergelint schema-query fleet --dialect {}", name)).out;
    CAPTURE(text);
    CHECK(holds(text, "fleet"));
    CHECK(syntax::parse_statement(sql(text.substr(0, text.rfind(';'))), *find_dialect(name))->as<ast::QueryPtr>() !=
          nullptr);
  }
  CHECK(holds(run("mergelint schema-query my-project.Fleet --dialect bigquery").out,
              "`my-project`.`Fleet`.INFORMATION_SCHEMA"));
  CHECK(holds(run("mergelint schema-query a.b --dialect postgres").err, "expected SCHEMA"));
  CHECK(holds(run("mergelint schema-query --dialect duckdb --clustering t").err, "DuckDB has no report"));
  write("not-yet.csv", "");
  write("mergelint.toml", "dialect = 'postgres'\nschema = ['not-yet.csv']\n");
  CHECK(holds(run("mergelint schema-query").out, "pg_catalog"));
}

TEST_CASE_METHOD(Probing, "an export may hold a table's partitions and its key among its columns") {
  write("load.sql", refund_load);
  write("catalog.csv",
        "table_name,column_name,ordinal_position,data_type,partition_index,constraint_name,key_sequence\n"
        "ticket,ticket_no,1,int,,,\nticket,fare,2,int,1,,\nticket,sold_on,3,date,0,,\n"
        "refund,ticket_no,1,int,,,\nrefund,fare,2,int,,,\nrefund,sold_on,3,date,,,\nrefund,ticket_no,,,,pk,1\n");
  const std::string text = run("mergelint check load.sql --dialect databricks --schema catalog.csv").out;
  CHECK(holds(text, "ticket is partitioned by sold_on"));
  CHECK_FALSE(holds(text, "unproven-source-key"));
}

}  // namespace
}  // namespace mergelint::test
