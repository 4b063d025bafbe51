#include <algorithm>

#include "engine/session.hpp"
#include "translating.hpp"

namespace mergelint::transpile {
namespace {

using Lines = std::vector<std::string>;

/// The translation, or the reasons for refusing it.
std::string translated(const std::string& sql, Dialect from, Dialect to) {
  const test::Translated translation(sql, from, to, {.cases = 50});
  return translation.result.refused() ? "refused: " + translation.refusals() : translation.result.sql;
}

Lines last_rows(const std::string& sql, Dialect dialect) {
  const auto file = SourceFile::from_bytes("load.sql", sql);
  const script::Script script(file->path(), syntax::outline(file->whole(), dialect));
  Lines lines;
  engine::Session(dialect, {}).run(script, [&](const engine::Executed& executed) {
    const engine::Rows& rows = executed.result.rows;
    lines.assign(rows.size(), "");
    for (size_t i = 0; i < rows.size(); ++i) {
      for (const Value& cell : rows[i]) lines[i] += (lines[i].empty() ? "" : "|") + to_text(cell);
    }
    if (executed.result.error) lines = {executed.result.error->what()};
    return !executed.result.error;
  });
  std::ranges::sort(lines);
  return lines;
}

/// In each dialect but those that `refusing` names, and from each of them in PostgreSQL again.
void check_everywhere(const std::string& sql, Dialect from, const Lines& expected, std::string_view refusing = "") {
  CHECK(last_rows(sql, from) == expected);
  for (const Dialect to : all_dialects()) {
    const std::string there = translated(sql, from, to);
    INFO(dialect_name(to) << ":\n" << there);
    CHECK(there.starts_with("refused") == test::holds(refusing, dialect_name(to)));
    if (there.starts_with("refused")) continue;
    CHECK(last_rows(there, to) == expected);
    const std::string back = translated(there, to, Dialect::Postgres);
    INFO("and back:\n" << back);
    CHECK(last_rows(back, Dialect::Postgres) == expected);
  }
}

std::string with_events(const std::string& query) {
  return R"(CREATE TABLE event (id INT, body VARIANT);
    INSERT INTO event SELECT 1, PARSE_JSON('{"ship": {"Full name": "Tern"}, "legs": [4, "5"], "crates": [{"sku": "a"}, {"sku": "b"}]}');
    INSERT INTO event SELECT 2, PARSE_JSON('{"ship": {"Full name": null}, "legs": [], "at": "2025-01-02T03:04:05Z"}');
  )" + query;
}

}  // namespace

TEST_CASE("JSON paths and their casts keep their values") {
  check_everywhere(with_events(R"(SELECT id, body:ship."Full name"::VARCHAR, body['legs'][1]::INT, body:SHIP::VARCHAR,
                                  EXTRACT(HOUR FROM body:at::TIMESTAMP_NTZ) FROM event;)"),
                   Dialect::Snowflake, {"1|Tern|5|NULL|NULL", "2|NULL|NULL|NULL|3"});
  check_everywhere(R"(CREATE TABLE event (body jsonb); INSERT INTO event VALUES ('{"a": {"b": [7, 8]}}');
                      SELECT (body -> 'a' -> 'b' ->> 0)::int, body #>> '{a,b,1}', jsonb_extract_path_text(body, 'c') FROM event;)",
                   Dialect::Postgres, {"7|8|NULL"});
}

TEST_CASE("A path that gives NULL for an object still does") {
  check_everywhere(R"(CREATE TABLE event (body varchar); INSERT INTO event VALUES ('{"a": {"b": 1}}'), ('{"a": "x"}');
                      SELECT json_extract_scalar(body, '$.a') FROM event;)",
                   Dialect::Trino, {"NULL", "x"}, "redshift");
}

TEST_CASE("The elements of a JSON array become rows") {
  check_everywhere(with_events("SELECT id, f.value:sku::VARCHAR FROM event, LATERAL FLATTEN(body:crates) f;"),
                   Dialect::Snowflake, {"1|a", "1|b"});
  check_everywhere(with_events("SELECT id, f.index, f.value::INT FROM event, LATERAL FLATTEN(body, 'legs', TRUE) f;"),
                   Dialect::Snowflake, {"1|0|4", "1|1|5", "2|NULL|NULL"}, "redshift");
  check_everywhere(R"(CREATE TABLE event (body jsonb); INSERT INTO event VALUES ('{"a": [{"k": 1}, {"k": 2}]}'), ('{}');
                      SELECT (e ->> 'k')::int FROM event, jsonb_array_elements(body -> 'a') AS e;)",
                   Dialect::Postgres, {"1", "2"});
}

TEST_CASE("A written list and a short series become tables") {
  check_everywhere(
      "SELECT n, w, place FROM generate_series(5, 2, -2) AS g (n), unnest(ARRAY['a']) WITH ORDINALITY AS u (w, place);",
      Dialect::Postgres, {"3|a|1", "5|a|1"});
  CHECK_HOLDS(translated("SELECT * FROM generate_series(1, 101);", Dialect::Postgres, Dialect::Trino), "1 to 100");
}

TEST_CASE("JSON that cannot be kept is refused") {
  const auto reason = [](const std::string& query) {
    return translated(with_events(query), Dialect::Snowflake, Dialect::DuckDb);
  };
  CHECK(test::holds(reason("SELECT id FROM event ORDER BY body:legs[0];"), "does not compare or sort JSON"));
  CHECK(test::holds(reason("SELECT body:legs[id]::INT FROM event;"), "constant keys and positions"));
  CHECK(test::holds(reason("SELECT f.key FROM event, LATERAL FLATTEN(body) f;"), "not KEY"));
  CHECK(test::holds(reason("SELECT f.index FROM event, LATERAL FLATTEN(body, RECURSIVE => TRUE) f;"), "one array"));
}

}  // namespace mergelint::transpile
