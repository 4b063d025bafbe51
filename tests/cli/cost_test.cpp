#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/shell.hpp"
#include "support/catch.hpp"
#include "text/encoding.hpp"

namespace mergelint::test {
namespace {

using nlohmann::json;

const std::string till_load =
    "MERGE INTO till t USING sales s ON t.id = s.id AND s.shop = 7 WHEN MATCHED THEN UPDATE SET sum = s.sum";

std::string replaced(std::string text, std::string_view part, std::string_view with) {
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + with.size()))
    text.replace(at, part.size(), with);
  return text;
}

std::string cell(const std::string& text) { return '"' + replaced(text, "\"", "\"\"") + '"'; }

/// A Snowflake history in which each of these ran once, the first for longest.
std::string runs_of(const std::vector<std::string>& texts) {
  std::string csv = "QUERY_TEXT,TOTAL_ELAPSED_TIME\n";
  for (size_t left = texts.size(); const std::string& text : texts) csv += fmt::format("{},{}\n", cell(text), left--);
  return csv;
}

std::vector<std::string> rules_in(const json& merge) {
  std::vector<std::string> rules;
  for (const json& finding : merge.at("findings")) rules.push_back(finding.at("rule"));
  return rules;
}

struct History : Shell {
  History() {
    write("mergelint.toml", "");
    write("ddl.sql", R"(CREATE TABLE till (id INT NOT NULL, day DATE NOT NULL, sum INT) CLUSTER BY (day);
                        CREATE TABLE sales (id INT PRIMARY KEY, day DATE NOT NULL, shop INT, sum INT);)");
  }

  Ran cost(const std::string& history, const std::string& flags = "") const {
    write("history.csv", history);
    return run("mergelint cost --history history.csv " + flags);
  }

  json report(const std::string& history, const std::string& flags = "") const {
    const Ran ran = cost(history, flags + " --format json");
    INFO(ran.err);
    REQUIRE(ran.status == 0);
    return json::parse(ran.out);
  }

  json merges(const std::string& history, const std::string& flags = "") const {
    return report(history, flags).at("merges");
  }

  std::string error(const std::string& history) const {
    const Ran ran = cost(history);
    CHECK(ran.status == 2);
    CHECK(ran.out.empty());
    return ran.err;
  }
};

TEST_CASE_METHOD(History, "cost sums the runs of a statement, and gives null for what the export lacks") {
  write("loads/till.sql", "-- Nightly.\n" + till_load + ";\n");
  const json all = report(fmt::format(
      "QUERY_TEXT,QUERY_TYPE,EXECUTION_STATUS,TOTAL_ELAPSED_TIME,BYTES_SCANNED,PARTITIONS_SCANNED,PARTITIONS_TOTAL\n"
      "{0},MERGE,SUCCESS,1500,700,9,10\nSELECT 'merge',SELECT,SUCCESS,n/a,x,x,x\n"
      "{1},UNKNOWN,fail,250,,,\n{0},MERGE,RUNNING,-1,,,\n{0},MULTI_STATEMENT,SUCCESS,1500,700,9,10\n",
      till_load,
      cell("/* again */ merge into TILL t\n  using sales s on t.id=s.id and s.shop=-12 -- x\n"
           "when matched then update set sum=s.sum;")));
  REQUIRE(all.at("merges").size() == 1);
  const json expected = {{"path", "loads/till.sql"},
                         {"line", 2},
                         {"target", "till"},
                         {"runs", 2},
                         {"failures", 1},
                         {"seconds", 1.75},
                         {"credits", nullptr},
                         {"bytes_scanned", 700},
                         {"bytes_written", nullptr},
                         {"partitions_scanned", 9},
                         {"partitions_total", 10},
                         {"findings_from", "file"}};
  for (const auto& [key, value] : expected.items()) CHECK(all["merges"][0].at(key) == value);
  CHECK(all["summary"]["other_runs"] == 3);
  CHECK(all["merges"][0]["findings"] == json::parse(run("mergelint check --format json").out).at("findings"));
}

TEST_CASE_METHOD(History, "cost takes runs for one statement only if they differ in literals or made-up names") {
  const auto entries = [this](const std::string& pattern, std::string_view a, std::string_view b) {
    const std::string whole = fmt::format("MERGE INTO {} WHEN MATCHED THEN DELETE", pattern);
    return merges(runs_of({replaced(whole, "@", a), replaced(whole, "@", b)})).size();
  };
  CHECK(entries("t USING s ON t.id IN (@)", "1", "2, -3, 4.5") == 1);
  CHECK(entries("t USING s ON t.id IN (@)", "'a'::DATE", "'b'::DATE, 'c'::DATE") == 1);
  CHECK(entries("t USING (SELECT * FROM VALUES @ AS v) s ON a = b", "(1, 'a')", "(2, NULL), (3, 'it''s')") == 1);
  CHECK(entries("t USING s ON t.d = @", "DATE '2025-01-01'", "?") == 1);
  CHECK(entries("t USING stage_@ s ON a = b", "20250101", "9f3c01ab_77aa_4c1e") == 1);
  CHECK(entries("t_@ USING s ON a = b", "20250101", "20250102") == 2);
  CHECK(entries("IDENTIFIER('@') USING s ON a = b", "db.a", "db.b") == 2);
  CHECK(entries("IDENTIFIER(@) USING s ON a = b", "$a", "$b") == 2);
  CHECK(entries("t USING s ON a = b @ 1", "+", "-") == 2);
  CHECK(entries("t USING s ON a IS @", "NULL", "TRUE") == 2);
  CHECK(entries("t USING s ON a = s.v:@", "x", "y") == 2);
}

TEST_CASE_METHOD(History, "cost ranks by credits, else by bytes billed, else by time") {
  const auto first = [this](std::string_view header) {
    return merges(fmt::format("{}\n{},9000,1\n{},10,2\n", header, till_load, replaced(till_load, "till", "quick")))[0]
        .at("target");
  };
  CHECK(first("QUERY_TEXT,TOTAL_ELAPSED_TIME,CREDITS_ATTRIBUTED_COMPUTE") == "quick");
  CHECK(first("QUERY_TEXT,TOTAL_ELAPSED_TIME,CREDITS_USED_CLOUD_SERVICES") == "till");
  CHECK(first("query,total_duration_ms,total_bytes_billed") == "quick");
  CHECK(first("statement_text,total_duration_ms,read_bytes") == "till");
}

TEST_CASE_METHOD(History, "cost reads BigQuery's jobs, whose columns nest") {
  const std::string sql = "MERGE `my-project.shop.till` t USING sales s ON t.id = s.id WHEN MATCHED THEN DELETE";
  const json done = {{"query", sql},
                     {"statement_type", "MERGE"},
                     {"state", "DONE"},
                     {"start_time", "2025-03-01 23:59:58.5 UTC"},
                     {"end_time", "2025-03-02T01:00:10+01:00"},
                     {"total_bytes_billed", "5000"},
                     {"error_result", nullptr},
                     {"job_stages", {{{"state", "RUNNING"}, {"total_bytes_billed", 1}}}},
                     {"dml_statistics", {{"inserted_row_count", "3"}, {"deleted_row_count", 4}}}};
  const json failed = {
      {"query", sql}, {"error_result", {{"reason", "invalidQuery"}, {"message", "must match at most one source row"}}}};
  const json script = {{"query", sql}, {"statement_type", "SCRIPT"}, {"total_bytes_billed", 5000}};
  const std::string csv = fmt::format(
      "query,start_time,end_time,total_bytes_billed,error_result,dml_statistics,labels.key\n"
      "{0},3/1/2025 11:59:58.5 PM,3/2/2025 12:00:10 AM,5000,{1},{2},a\n,,,,,,b\n{0},,,,{3},,\n",
      sql, cell(R"({"error_result": null})"), cell(json{{"dml_statistics", done["dml_statistics"]}}.dump(1)),
      cell(failed["error_result"].dump()));
  for (const std::string& history :
       {json{done, failed, script}.dump(2), done.dump() + "\r\n\r\n" + failed.dump() + "\n" + script.dump(),
        "* Client 1.0\n" + json{{"rows", {done, failed}}}.dump() + "\nGoodbye!\n", csv}) {
    CAPTURE(history);
    const json all = merges(history);
    REQUIRE(all.size() == 1);
    const json expected = {{"target", "my-project.shop.till"},
                           {"runs", 2},
                           {"failures", 1},
                           {"multi_match_failures", 1},
                           {"seconds", 11.5},
                           {"bytes_billed", 5000},
                           {"rows_changed", 7}};
    for (const auto& [key, value] : expected.items()) CHECK(all[0].at(key) == value);
  }
}

TEST_CASE_METHOD(History, "cost counts Databricks' files as partitions") {
  const json merge = merges(
      "statement_text,execution_status,read_files,pruned_files,read_partitions,written_bytes\n"
      "MERGE WITH SCHEMA EVOLUTION INTO lake.`till` USING s ON a = b WHEN MATCHED THEN UPDATE SET *,CANCELED,3,9,1,8")
      [0];
  CHECK(merge["target"] == "lake.till");
  CHECK(merge["text"] == "whole");
  CHECK(merge["partitions_scanned"] == 3);
  CHECK(merge["partitions_total"] == 12);
  CHECK(merge["failures"] == 1);
}

TEST_CASE_METHOD(History, "cost reads a history as spreadsheets and consoles save it") {
  const std::string sql = cell(replaced(till_load, " ON ", "\nON "));
  const std::string clean =
      "QUERY_TEXT,BYTES_SCANNED,TOTAL_ELAPSED_TIME,CREDITS\n" + sql + ",120000000000,96000,1.25\n";
  for (const std::string& history : {
           clean,
           "\xEF\xBB\xBF" + replaced(clean, "\n", "\r\n") + ",,,\r\n",
           "\xFF\xFE" + encode(replaced(clean, ",", "\t"), Encoding::Utf16Little),
           "Query\n\nQuery Text,bytes scanned,Total-Elapsed-Time,credits,,\n" + sql +
               ",1.2E+11,\"96,000\",1.250\n1 row",
           "sep=;\nquery_text;bytes_scanned;total_elapsed_time;credits\n" + sql + ";1,200E+11;96.000;1,250\n",
           "query_text|bytes_scanned|total_elapsed_time|credits\n" + sql + "|120'000'000'000|96 000,00|1,25\n",
       }) {
    CAPTURE(history);
    const json all = merges(history);
    REQUIRE(all.size() == 1);
    CHECK(all[0]["bytes_scanned"] == 120'000'000'000);
    CHECK(all[0]["seconds"] == 96);
    CHECK(all[0]["credits"] == 1.25);
  }
  CHECK(merges(clean + clean)[0]["runs"] == 2);
  CHECK(merges(clean, "--history - < history.csv")[0]["runs"] == 2);
}

TEST_CASE_METHOD(History, "cost loses no row at the edge of a block, and counts lines across them") {
  constexpr size_t count = 12'000;
  std::string csv = "TOTAL_ELAPSED_TIME,QUERY_TEXT\r\n";
  std::string lines;
  for (size_t i = 0; i < count; ++i) {
    const std::string sql = fmt::format("{} -- \"\U0001F6A2\"{}\r\n", till_load, std::string(i % 199, ','));
    csv += fmt::format("1000,{}\r\n", cell(sql));
    lines += json{{"total_elapsed_time", 1000}, {"query_text", sql}}.dump() + "\n";
  }
  for (const std::string& history : {csv, lines, "\xFE\xFF" + encode(csv, Encoding::Utf16Big)}) {
    const json all = merges(history);
    REQUIRE(all.size() == 1);
    CHECK(all[0]["runs"] == count);
    CHECK(all[0]["seconds"] == count);
  }
  CHECK(holds(error(csv + "1,2,3\r\n"), fmt::format("history.csv:{}: this row has 3 fields", 2 * count + 2)));
  CHECK(holds(error(lines + "{oops}\n" + lines), fmt::format("history.csv:{}: this is not valid JSON", count + 1)));
}

TEST_CASE_METHOD(History, "cost names the cause and the place of what it cannot read") {
  CHECK(holds(error(""), "history.csv: the file is empty"));
  CHECK(holds(error("a,b\n1,2\n"), "this is no query history"));
  CHECK(holds(error(R"([{"a": 1}])"), "this is no query history"));
  CHECK(holds(error("\x1F\x8B\x08"), "it is compressed"));
  CHECK(holds(error("query_text,bytes_scanned\n" + till_load + ",1.5 GB\n"),
              "history.csv:2: bytes_scanned is \"1.5 GB\", but should be a number"));
  CHECK(holds(error("query_text,bytes_scanned\n\n\"MERGE INTO"), "history.csv:3: a quoted field is not closed"));
  CHECK(holds(error("query,start_time,end_time\n" + till_load + ",00:12.3,00:14.1\n"), "history.csv:2: start_time"));
  CHECK(holds(error(R"([{"query": "MERGE)"), "history.csv:1: this is not valid JSON: invalid string"));
  CHECK(report("query_text,bytes_scanned\n,1\n,\n")["summary"]["other_runs"] == 1);
  CHECK(holds(run("mergelint cost").err, "cost needs --history FILE"));
  CHECK(cost("query_text,bytes_scanned\nSELECT 1,1\n").out ==
        "The history has no run of a MERGE. Passed over 1 other or unfinished statement.\n");
}

TEST_CASE_METHOD(History, "cost never prints an error message") {
  const std::string secret = "Duplicate row detected during DML action Row Values: [ada@example.com]";
  const std::string csv =
      fmt::format("query_text,error_message\n{},{}\n", replaced(till_load, "sales", "feed"), secret);
  for (const std::string& history : {csv, replaced(csv, "error_message", "bytes_scanned"),
                                     R"({"query": "x", "error_message": ")" + secret + "\t\"}"}) {
    for (const char* flags : {"-v", "--format json", "--format markdown"}) {
      const Ran ran = cost(history, flags);
      CHECK(holds(ran.out + ran.err, "history.csv"));
      CHECK_FALSE(holds(ran.out + ran.err, "ada@"));
    }
  }
  CHECK(holds(cost(csv).out, "1 run failed because two source rows matched one target row"));
  CHECK(merges(csv)[0]["changes"][0] == "unproven-source-key");
}

TEST_CASE_METHOD(History, "cost finds a statement's file through placeholders, templates and strings") {
  const auto fits = [this](const std::string& file, const std::string& executed) {
    write("load.sql", file);
    return merges(runs_of({executed}))[0].at("path") == "load.sql";
  };
  const std::string in_prod = replaced(till_load, "till", "prod_eu.shop.till");
  CHECK(fits(replaced(till_load, "till", "${env}_eu.shop.till"), in_prod));
  CHECK(fits(replaced(till_load, "till", "{{ where }}.till"), in_prod));
  CHECK(fits(replaced(till_load, "till", "{{ table }}"), in_prod));
  CHECK(fits(replaced(till_load, "till", "IDENTIFIER('&{db}.shop.till')"), in_prod));
  CHECK(fits(replaced(till_load, "7", "%(shop)s"), till_load));
  CHECK(fits(replaced(till_load, "7", ":shop {{ more }}"), till_load));
  CHECK(fits(replaced(till_load, "= 7", "IN (1, {{ a }}, 2)"), replaced(till_load, "= 7", "IN (1, 5, 6, 2)")));
  CHECK(fits("EXECUTE IMMEDIATE '" + replaced(till_load, "7", "''x''") + "'", till_load));
  const std::string optional = replaced(till_load, "AND s.shop = 7", "{% if one %} AND s.shop = 7 {% endif %}");
  CHECK(fits(optional, till_load));
  CHECK(merges(runs_of({till_load, replaced(till_load, "AND s.shop = 7", "")})).size() == 1);

  CHECK_FALSE(fits(till_load, in_prod));
  CHECK_FALSE(fits("MERGE INTO {a} t USING {b} s ON {c} WHEN MATCHED THEN UPDATE SET {d}",
                   till_load + ", day = s.day, shop = s.shop, clerk = s.clerk, seen_at = CURRENT_TIMESTAMP()"));
  CHECK_FALSE(fits(replaced(till_load, "till", "{{ where }}.till"), replaced(in_prod, "till", "till_old")));
  CHECK_FALSE(fits(replaced(till_load, "s.sum", "{{ sum }}"), till_load + " WHEN NOT MATCHED THEN INSERT VALUES (1)"));
  CHECK_FALSE(fits(till_load, replaced(till_load, "s.shop", "s.sum")));
  CHECK(holds(run("mergelint cost --history history.csv").out, "load.sql:1 merges into that table too"));
}

TEST_CASE_METHOD(History, "cost prefers the file with the run's literals, and names the others") {
  write("a.sql", replaced(till_load, "7", "8"));
  write("b.sql", till_load);
  write("c.sql", replaced(till_load, "sales", "{{ source }}"));
  const json merge = merges(runs_of({till_load}))[0];
  CHECK(merge["path"] == "b.sql");
  CHECK(merge["also_in"] == json::parse(R"([{"path": "a.sql", "line": 1}])"));
}

TEST_CASE_METHOD(History, "cost finds a dbt model by the query comment, or else by the target's name") {
  write("dbt_project.yml", "name: shop");
  const std::string model =
      "{{ config(materialized='incremental', unique_key='id') }}\n"
      "select id, shop, sum(x) as x from feed group by id, shop";
  write("models/takings.sql", model);
  write("models/takings_v2.sql", model);
  const auto merge_of = [this](std::string_view table, std::string_view node) {
    return merges(runs_of({fmt::format(
        "merge into db.mart.{0} as DBT_INTERNAL_DEST using db.mart.{0}__dbt_tmp as DBT_INTERNAL_SOURCE on (a = b)\n"
        "when matched then update set x = 1;\n/* {{\"app\": \"dbt\"{1}}} */",
        table, node.empty() ? "" : fmt::format(", \"node_id\": \"{}\"", node))}))[0];
  };
  const json aliased = merge_of("fct_takings", "model.shop.takings");
  CHECK(aliased["path"] == "models/takings.sql");
  CHECK(rules_in(aliased) == std::vector<std::string>{"multi-match"});
  CHECK(merge_of("fct_takings", "model.shop.takings.v2")["path"] == "models/takings_v2.sql");
  write("models/replaced.sql",
        "{{ config(materialized='incremental', incremental_strategy='insert_overwrite') }} select 1");
  CHECK(merge_of("replaced", "model.shop.replaced")["findings_from"] == "file");
  write("models/swapped.sql", "{{ config(materialized='incremental', incremental_strategy='swap') }} select 1");
  const json underived = merge_of("swapped", "model.shop.swapped");
  CHECK(underived["path"] == "models/swapped.sql");
  CHECK(underived["findings_from"] == "history");
  CHECK(underived["reason"].is_null());
  CHECK(merge_of("takings", "")["path"] == "models/takings.sql");
  CHECK(merge_of("takings", "model.another_project.takings")["path"].is_null());
}

TEST_CASE_METHOD(History, "cost lints the text that no file holds, with the project's DDL and --schema") {
  const std::string upsert = till_load + " WHEN NOT MATCHED THEN INSERT (id, day) VALUES (s.id, s.day)";
  const json merge = merges(runs_of({upsert}))[0];
  CHECK(merge["path"].is_null());
  CHECK(merge["line"].is_null());
  CHECK(merge["findings_from"] == "history");
  CHECK(merge["changes"][0] == "missing-pruning-column");
  CHECK(merge["findings"][0]["path"] == "<history.csv:2>");

  write("other/mergelint.toml", "");
  const json without_pruning = {"filter-in-on"};
  CHECK(merges(runs_of({upsert}), "other")[0]["changes"] == without_pruning);
  CHECK(merges(runs_of({upsert}), "other --schema ddl.sql")[0]["changes"] == merge["changes"]);

  const std::string own = "query_text,target_partitions_scanned,target_partitions_total\n" + cell(upsert);
  CHECK(merges(own + ",900,1000")[0]["changes"] == merge["changes"]);
  CHECK(merges(own + ",2,1000")[0]["changes"] == without_pruning);
}

TEST_CASE_METHOD(History, "cost says when a share includes the source") {
  const std::string header =
      "query_text,partitions_scanned,partitions_total,target_partitions_scanned,"
      "target_partitions_total\n" +
      till_load;
  const std::string mixed = cost(header + ",50,100,,").out;
  CHECK(holds(mixed, " 50%* "));
  CHECK(holds(mixed, "includes the source"));
  const std::string own = cost(header + ",50,100,10,40").out;
  CHECK(holds(own, " 25%"));
  CHECK_FALSE(holds(own, "includes the source"));
}

TEST_CASE_METHOD(History, "cost turns no-op-update on where many bytes are written for few rows") {
  write("load.sql", till_load);
  const auto changes = [this](std::string_view figures, const std::string& flags = "") {
    return merges(fmt::format("query_text,bytes_written,rows_updated\n{},{}\n", till_load, figures),
                  flags)[0]["changes"]
        .dump();
  };
  CHECK(changes("4e9,120").starts_with(R"(["no-op-update")"));
  CHECK(holds(run("mergelint cost --history history.csv").out, "it wrote 4.00 GB to change 120 rows"));
  CHECK(holds(changes("4e9,0"), "no-op-update"));
  CHECK_FALSE(holds(changes("4e9,30000000"), "no-op-update"));
  CHECK_FALSE(holds(changes("4e6,1"), "no-op-update"));
  CHECK_FALSE(holds(changes("4e9,"), "no-op-update"));
  CHECK_FALSE(holds(changes("4e9,120", "--ignore no-op-update"), "no-op-update"));
}

TEST_CASE_METHOD(History, "cost lists text that was cut off or is missing, and does not lint it") {
  std::string long_text = till_load;
  while (long_text.size() < 100'000) long_text += " + s.sum";
  for (const std::string& text : {till_load.substr(0, 50), till_load + ", day = 'Mon", till_load + ", day = TRIM(s.d",
                                  till_load + ",", long_text.substr(0, 100'000), long_text.substr(0, 32'767)}) {
    CAPTURE(text.size());
    const json merge = merges(runs_of({text}))[0];
    CHECK(merge["text"] == "cut off");
    CHECK(merge["target"] == "till");
    CHECK(merge["findings"].empty());
  }
  CHECK(holds(run("mergelint cost --history history.csv").out, "the text at history.csv:2 was cut off"));
  write("load.sql", replaced(till_load, "till", "${db}.till"));
  CHECK(merges(runs_of({replaced(till_load, "till", "a.till").substr(0, 50)}))[0]["path"] == "load.sql");
  CHECK(merges(runs_of({"MERGE INTO a.till t USING other s ON t.id = s"}))[0]["path"].is_null());

  const json hidden = merges("statement_text,statement_type,total_duration_ms\n,MERGE,5\n<REDACTED>,MERGE,5\n");
  REQUIRE(hidden.size() == 1);
  CHECK(hidden[0]["text"] == "missing");
  CHECK(hidden[0]["runs"] == 2);
}

TEST_CASE_METHOD(History, "cost keeps the dearest of more statements than it holds, and says so") {
  std::vector<std::string> texts(25'000);
  for (size_t i = 0; i < texts.size(); ++i) texts[i] = replaced(till_load, "till", fmt::format("till_{}", i));
  const json all = report(runs_of(texts), "--top 2");
  REQUIRE(all["merges"].size() == 2);
  CHECK(all["merges"][1]["target"] == "till_1");
  const json& summary = all["summary"];
  CHECK(summary["runs"] == texts.size());
  CHECK(summary["forgotten_runs"] > 0);
  CHECK(summary["forgotten_runs"].get<size_t>() + summary["unlisted"].get<size_t>() + 2 == texts.size());
  CHECK(holds(run("mergelint cost --history history.csv").out, "over 20,000 different MERGEs"));
}

TEST_CASE_METHOD(History, "users' text stays text in cost's Markdown and on a terminal") {
  const std::string history = runs_of({replaced(till_load, "till", "\"a|b`<img src=x> [c](d) @all \x1b[2J\"")});
  const std::string markdown = cost(history, "--format markdown").out;
  for (const char* markup : {"a|b", "<img", "[c]", "@all", "b`", "\x1b"}) CHECK_FALSE(holds(markdown, markup));
  CHECK(holds(markdown, "| 1 | <code>into a&#124;b&#96;&#60;img src=x&#62;"));
  CHECK_FALSE(holds(cost(history, "-v").out, "\x1b"));
}

TEST_CASE_METHOD(History, "schema-query --history selects columns that cost reads, and no error message") {
  for (const auto& [dialect, view] : {std::pair{"snowflake", "account_usage.query_history"},
                                      {"bigquery", "`region-us`.INFORMATION_SCHEMA.JOBS"},
                                      {"databricks", "system.query.history"}}) {
    write("mergelint.toml", fmt::format("dialect = \"{}\"", dialect));
    const Ran ran = run("mergelint schema-query --history --days 3");
    CHECK(ran.status == 0);
    CHECK(holds(ran.out, view));
    CHECK_FALSE(holds(ran.out, "{"));
    // As a MERGE's source, the query is parsed and bound.
    const std::string query = ran.out.substr(0, ran.out.rfind(';'));
    write("probe.sql", fmt::format("MERGE INTO t USING ({}) s ON t.a = s.start_time WHEN MATCHED AND s.multi_match "
                                   "THEN UPDATE SET b = s.execution_status",
                                   query));
    const json checked = json::parse(run("mergelint check probe.sql --format json").out);
    CHECK(checked["merges"][0]["status"] == "analysed");
    CHECK(checked["summary"]["errors"] == 0);
    write("probe.sql", replaced(read("probe.sql"), "s.execution_status", "s.error_message"));
    CHECK(holds(run("mergelint check probe.sql").out, "error[invalid-merge]"));
  }
  CHECK(holds(run("mergelint schema-query --history --dialect bigquery --region EU").out, "`region-eu`"));
  CHECK(run("mergelint schema-query --history --dialect bigquery --region 'e`u'").status == 2);
  CHECK(holds(run("mergelint schema-query --history --dialect oracle").err, "history of Oracle is not read"));
}

}  // namespace
}  // namespace mergelint::test
