#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "dialect/dialect.hpp"
#include "shell.hpp"
#include "support/catch.hpp"
#include "text/split.hpp"

namespace mergelint::test {
namespace {

using nlohmann::json;

/// A script for Snowflake in which `SELECT 'merge'` stands for what `generate` prints, then the last query's rows.
struct Case {
  explicit Case(const std::string& text) : sql(text.substr(0, text.find("----\n"))) {
    const std::string tail = text.substr(sql.size() + 5);
    for (const std::string_view row : split(tail, "\n")) rows.emplace_back(row);
    std::ranges::sort(rows);
  }

  /// From a line `-- name: value`.
  std::string setting(const std::string& name) const {
    const size_t at = sql.find("-- " + name + ": ");
    const size_t begin = at + name.size() + 5;
    return at == std::string::npos ? "" : sql.substr(begin, sql.find('\n', begin) - begin);
  }

  std::string sql;
  std::vector<std::string> rows;
};

std::string with_merge(std::string sql, const std::string& merge) {
  for (size_t at = sql.find("SELECT 'merge'"); at != std::string::npos; at = sql.find("SELECT 'merge'", at)) {
    sql.replace(at, sql.find(';', at) + 1 - at, merge);
  }
  return sql;
}

std::vector<std::string> last_rows(const json& statements) {
  std::vector<std::string> rows;
  for (const json& cells : statements.back().at("rows")) {
    std::string row;
    for (const json& cell : cells)
      row += (row.empty() ? "" : " | ") + (cell.is_null() ? "NULL" : cell.get<std::string>());
    rows.push_back(row);
  }
  std::ranges::sort(rows);
  return rows;
}

void run_case(const Case& test, const std::string& dialect) {
  const Shell shell;
  shell.write("case.txt", test.sql);
  shell.write("sample.jsonl", test.setting("sample"));
  std::string tables = test.sql;
  if (test.setting("only").empty()) {
    const Ran translated = shell.run("mergelint transpile case.txt --accept all --from snowflake --to " + dialect);
    INFO(translated.err);
    REQUIRE(translated.status == 0);
    tables = translated.out;
  }
  shell.write("tables.sql", tables);
  const Ran generated = shell.run("mergelint generate --dialect " + dialect + " " + test.setting("generate"));
  INFO(generated.out << generated.err);
  REQUIRE(generated.status == (test.setting("refused") == dialect ? 1 : 0));
  if (generated.status != 0) return;

  shell.write("load.sql", generated.out);
  const json checked = json::parse(shell.run("mergelint check . --format json --dialect " + dialect).out)["summary"];
  CHECK(checked["errors"].get<int>() + checked["warnings"].get<int>() + checked["skipped"].get<int>() == 0);
  shell.write("whole.txt", with_merge(tables, generated.out));
  const Ran ran = shell.run("mergelint run whole.txt --format json --dialect " + dialect);
  INFO(ran.out);
  REQUIRE(ran.status == 0);
  CHECK(!holds(ran.out, "\"nondeterministic\": true"));
  CHECK(last_rows(json::parse(ran.out)["statements"]) == test.rows);
}

struct Project : Shell {
  explicit Project(std::string_view ddl) { write("tables.sql", ddl); }

  Ran generate(const std::string& flags) const { return run("mergelint generate " + flags); }
  void refuses(const std::string& flags, int status, std::string_view reason) const {
    const Ran ran = generate(flags);
    INFO(flags << "\n" << ran.err);
    CHECK(ran.status == status);
    CHECK(ran.out.empty());
    CHECK(holds(ran.err, reason));
  }
};

constexpr std::string_view payload_tables =
    "CREATE TABLE vessel (id INT NOT NULL, name VARCHAR(9), tons INT);\nCREATE TABLE inbox (body VARIANT, day DATE);\n";

}  // namespace

TEST_CASE("What generate prints passes check and gives the expected rows, in every dialect") {
  size_t count = 0;
  for (const auto& file : std::filesystem::directory_iterator("tests/generate/cases")) {
    const Case test(read_file(file.path()));
    for (const Dialect dialect : all_dialects()) {
      const std::string name(dialect_name(dialect));
      if (!test.setting("only").empty() && test.setting("only") != name) continue;
      INFO(file.path() << " on " << name);
      run_case(test, name);
      ++count;
    }
  }
  CHECK(count > 100);
}

TEST_CASE("generate refuses what would be wrong, and tells bad usage from that") {
  const Project project(
      "CREATE TABLE t (id INT PRIMARY KEY, v INT NOT NULL, twice INT AS (v * 2), valid_from DATE, valid_to DATE);\n"
      "CREATE TABLE s (id INT, v INT);\nCREATE TABLE keys_only (id INT);\nCREATE TABLE heap (id INT, v INT);\n"
      "CREATE TABLE daily (id INT, day DATE, v INT, PRIMARY KEY (id, day));\n");
  project.refuses("--target t --source daily", 1, "[multi-match]; choose each key's row with --latest-by");
  CHECK(project.generate("--target t --source daily --latest-by day").status == 0);
  project.refuses("--target nowhere --source s --key id", 1, "no DDL of nowhere");
  project.refuses("--target t --source t", 1, "both the target and the source");
  project.refuses("--target t --source s --key idd", 1, "--key names idd, but the columns of t are id, v");
  project.refuses("--target t --source s --latest-by rev", 1, "--latest-by names rev");
  project.refuses("--target t --source s --latest-by id", 1, "which is in the key");
  project.refuses("--target t --source keys_only", 1, "v is NOT NULL and has no default");
  project.refuses("--target t --source s --key twice", 1, "twice is computed");
  project.refuses("--target t --source s --key id --scd2", 1, "cannot hold two versions");
  project.refuses("--target heap --source s --key id --scd2", 1, "--valid-from");
  project.refuses("--target t --source s --variant v", 1, "neither JSON nor a text");
  project.refuses("--target t --source s --stream", 1, "CREATE STREAM NAME ON TABLE s");
  project.refuses("--target t --source s --stream --dialect postgres", 1, "PostgreSQL has no streams");
  project.refuses("--target t --source s --task x --schedule '1 hour' --dialect duckdb", 1, "DuckDB has no tasks");

  project.refuses("--target t --source s --key ''", 2, "a name in each place");
  project.refuses("--source s", 2, "--target");
  project.refuses("--target heap --source s", 2, "give --key");
  project.refuses("--target 't; DROP TABLE t' --source s", 2, "is not a name");
  project.refuses("--target t --source s --task x", 2, "--schedule");
  project.refuses("--target t --source s --task x --schedule often", 2, "not 'often'");
  project.refuses("--target t --source s --exclude id --key id", 2, "so does another flag");
  project.refuses("--target t --source s --deleted-when v", 2, "no boolean");
  project.refuses("--target t --source s --variant v --sample missing.jsonl", 2, "missing.jsonl");
}

TEST_CASE("In sample events a new attribute is a note, and a missing or unfit one is an error") {
  const Project project(payload_tables);
  const std::string flags = "--target vessel --source inbox --key id --variant body --sample e.jsonl";
  project.write("e.jsonl", R"({"ID": 1, "ship": {"name": "tern", "flag": "NO"}, "tons": "3"})");
  const Ran ran = project.generate(flags);
  CHECK(ran.status == 0);
  CHECK(holds(ran.out, "body:ID::INTEGER AS id"));
  CHECK(holds(ran.out, "body:ship.name::VARCHAR AS name"));
  CHECK(holds(ran.err, "note: new in the sample events, and stored in no column: ship.flag"));

  project.write("e.jsonl", R"({"id": 1, "name": "tern"})");
  project.refuses(flags, 1, "error: no sample event has an attribute for tons");
  CHECK(project.generate(flags + " --exclude tons").status == 0);
  project.write("e.jsonl", "{\"id\": 1, \"name\": \"tern\", \"tons\": 3}\n{\"tons\": \"heavy\"}\n");
  project.refuses(flags, 1, "e.jsonl:2: tons is \"heavy\", which does not fit tons INTEGER");
  project.refuses(flags, 1, "e.jsonl:2: id is missing or null, but id is NOT NULL");
  project.write("e.jsonl", R"({"id": 1, "tons": 3, "ship": {"name": "a"}, "owner": {"name": "b"}})");
  project.refuses(flags, 1, "name could come from owner.name or ship.name");
  project.write("e.jsonl", R"({"id": 1, "tons": 3, "crew": [{"name": "a"}]})");
  project.refuses(flags, 1, "no part of the key comes from it");
  project.write("e.jsonl", R"({"id": 1, "holds": [{"tons": 3}], "crew": [{"name": "a"}]})");
  project.refuses(flags, 1, "two arrays side by side");
  project.write("e.jsonl", "{\"id\": 1}\n{\"id\": ");
  project.refuses(flags, 2, "e.jsonl:2");
}

TEST_CASE("A target without DDL is made from sample events, and a source needs none") {
  const Project project(payload_tables);
  project.write("e.jsonl", R"({"portId": 7, "place": {"lat": 51.9}, "opened": "2025-01-02"})");
  const Ran made = project.generate("--target port --source inbox --key port_id --variant body --sample e.jsonl");
  project.write("load.txt", "INSERT INTO inbox (body) SELECT PARSE_JSON('" + project.read("e.jsonl") + "');\n" +
                                made.out + "SELECT port_id, opened + 1, place_lat > 51.8 FROM port;");
  const json statements = json::parse(project.run("mergelint run tables.sql load.txt --format json").out)["statements"];
  CHECK(last_rows(statements) == std::vector<std::string>{"7 | 2025-01-03 | true"});

  const json bare =
      json::parse(project.generate("--target vessel --source elsewhere --key id --exclude tons --format json").out);
  CHECK(holds(bare["sql"].get<std::string>(), "VALUES (s.id, s.name);"));
  CHECK(bare["columns"] == json::parse(R"([{"name": "id", "role": "key", "origin": "id"},
    {"name": "name", "role": "copied", "origin": "name"}, {"name": "tons", "role": "untouched", "origin": null}])"));
  CHECK(holds(project.generate("--target a --source b --key id --columns v").out, "UPDATE SET v = s.v"));
}

TEST_CASE("generate takes the dialect, views and declarations from the project") {
  const Project project(
      "-- mergelint: dialect postgres\n-- mergelint: cluster \"Fares\"(day)\n-- mergelint: immutable \"Fares\"(day)\n"
      "CREATE TABLE \"Fares\" (ticket int PRIMARY KEY, day date, cents int);\nCREATE TABLE sale (ticket int, day date, "
      "c int);\n"
      "CREATE VIEW sales AS SELECT ticket, min(day) AS day, sum(c) AS cents FROM sale GROUP BY ticket;\n");
  const Ran ran = project.generate("--target Fares --source sales");
  CHECK(holds(ran.err, "Dialect: postgres (that of tables.sql)"));
  CHECK(!holds(ran.err, "unproven-source-key"));
  CHECK(holds(ran.out, "MERGE INTO \"Fares\" AS t\nUSING sales AS s\nON t.ticket = s.ticket AND t.day = s.day\n"));
}

}  // namespace mergelint::test
