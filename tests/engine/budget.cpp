#include "value/budget.hpp"

#include <fmt/format.h>

#include "engine/session.hpp"
#include "support/catch.hpp"
#include "support/sql.hpp"

namespace mergelint::engine {
namespace {

struct Ending {
  /// Of the first statement that failed.
  std::string message;
  std::string place;
  /// The first cell of the last result.
  std::string cell;
  uint64_t steps = 0;
};

Ending run(const std::string& sql, Environment environment, Dialect dialect = Dialect::Snowflake) {
  const script::Script script("test.sql", syntax::outline(test::sql(sql), dialect));
  Ending ending;
  Session(dialect, std::move(environment)).run(script, [&](const Executed& executed) {
    const Result& result = executed.result;
    if (!result.error) {
      ending = {.cell = result.rows.empty() ? "" : to_text(result.rows[0][0]), .steps = result.steps};
      return true;
    }
    CHECK(result.error->code == ErrorCode::Limit);
    ending = {result.error->what(), std::string(result.error->span.text())};
    return false;
  });
  return ending;
}

std::string rows(const std::string& count) {
  return fmt::format("(SELECT SEQ8() AS n FROM TABLE(GENERATOR(ROWCOUNT => {})))", count);
}

/// `form` for each number from 1 to `count`.
std::string listed(size_t count, const std::string& form, std::string_view separator) {
  std::string text;
  for (size_t i = 1; i <= count; ++i) {
    text += i == 1 ? "" : separator;
    text += fmt::format(fmt::runtime(form), i, i - 1);
  }
  return text;
}

const Environment few_steps{.step_budget = 200'000};
const std::string too_long = "the statement takes more than 200000 steps";

TEST_CASE("runaway rows meet the budget at the operator that makes them") {
  const Ending join = run(fmt::format("SELECT COUNT(*) FROM {0} a CROSS JOIN {0} b", rows("2000")), few_steps);
  CHECK(join.message == too_long);
  CHECK(join.place.starts_with("CROSS JOIN"));
  const Ending generator = run("SELECT MAX(n + 1) FROM " + rows("9000000000000000000"), few_steps);
  CHECK(generator.message == too_long);
  CHECK(generator.place.find("GENERATOR") < 8);
  const Ending series = run("SELECT MAX(n) FROM generate_series(1, 2000000000) n", few_steps, Dialect::Postgres);
  CHECK(series.message == too_long);
  CHECK(series.place.starts_with("generate_series"));
  const std::string endless = "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT n FROM r";
  CHECK(run(endless, few_steps, Dialect::Postgres).message == too_long);
}

TEST_CASE("work on long values counts, however few the rows") {
  const auto on_long_text = [](const std::string& use, const std::string& count = "1") {
    return run(fmt::format("SELECT MAX({}) FROM (SELECT REPEAT('a', 100000) AS x LIMIT 1), {}", use, rows(count)),
               few_steps);
  };
  CHECK(on_long_text("LENGTH(x)").cell == "100000");
  for (const char* use :
       {"x LIKE '%' || LEFT(x, 500) || 'b'", "REGEXP_COUNT(x, 'a*b|a')", "CONTAINS(x, LEFT(x, 50000) || 'b')",
        "TRANSLATE(x, REPEAT('b', 500), 'c')", "REGEXP_LIKE(x, '(a|b)*a(a|b){900}')"}) {
    INFO(use);
    CHECK(on_long_text(use).message == too_long);
  }
  CHECK(on_long_text("MD5(x)", "100").place == "MD5(x)");
  CHECK(run("SELECT COUNT(DISTINCT x) FROM (SELECT REPEAT('a', 100000) AS x LIMIT 1), " + rows("100"), few_steps)
            .message == too_long);
}

TEST_CASE("work on long arrays and on keys with one hash counts") {
  const std::string array = "(SELECT ARRAY_AGG(n) AS x FROM generate_series(1, 2000) n) a";
  CHECK(run("SELECT COUNT(*) FROM " + array + ", generate_series(1, 2000) m WHERE -m = ANY (x)", few_steps,
            Dialect::Postgres)
            .message == too_long);
  CHECK(run("SELECT COUNT(DISTINCT 1e30 + n) FROM " + rows("2000"), few_steps).message == too_long);
}

TEST_CASE("calls that multiply end") {
  const std::string first = "CREATE PROCEDURE p0() AS $$ BEGIN NULL; END $$ LANGUAGE plpgsql;";
  const std::string next = "CREATE PROCEDURE p{0}() AS $$ BEGIN CALL p{1}(); CALL p{1}(); END $$ LANGUAGE plpgsql;";
  const std::string routines = first + listed(14, next, "");
  CHECK(run(routines + "CALL p12(); CALL p12();", {}, Dialect::Postgres).message.empty());
  CHECK(run(routines + "CALL p14();", {}, Dialect::Postgres).message == "one statement leads to more than 10000 calls");
}

TEST_CASE("texts and arrays cannot explode") {
  const auto doubled = [](const std::string& first, const std::string& next) {
    return run(fmt::format("WITH RECURSIVE r (x) AS (SELECT {} UNION ALL SELECT {} FROM r) SELECT COUNT(*) FROM r",
                           first, next),
               {.step_budget = 100'000'000});
  };
  const Ending text = doubled("'ab'::VARCHAR", "x || x");
  CHECK(text.message == "a text would be longer than 16 MB");
  CHECK(text.place == "x || x");
  CHECK(doubled("ARRAY_CONSTRUCT(1)", "ARRAY_CONSTRUCT(x, x)").message ==
        "an array or object would be larger than 64 MB");
  CHECK(doubled("ARRAY_CONSTRUCT(1)", "ARRAY_CONSTRUCT(x)").message == "a value is nested more than 256 deep");
  CHECK(run("SELECT PARSE_JSON(REPEAT('[', 100000))", {}).message == "a value is nested more than 256 deep");
  CHECK(run("SELECT REPEAT('ab', 9000000000000000000)", {}).message == "a text would be longer than 16 MB");
}

TEST_CASE("rows, long values and tables share one budget of memory") {
  const Environment small{.step_budget = UINT64_MAX, .memory_budget = 8'000'000};
  const std::string too_much = "the statement and the tables need more than 8 MB of memory";
  CHECK(run("SELECT n FROM " + rows("9000000000"), small).message == too_much);
  CHECK(run("SELECT REPEAT('a', 100000) || n FROM " + rows("100"), small).message == too_much);
  const std::string fill = " AS SELECT n FROM " + rows("20000");
  CHECK(run(listed(30, "CREATE TABLE t{0}" + fill, ";"), small).message == too_much);
  // What is dropped is given back.
  CHECK(run(listed(30, "CREATE OR REPLACE TABLE t" + fill, ";"), small).message.empty());
}

TEST_CASE("ordinary giants take steps in proportion to their size") {
  const auto expect_linear = [](size_t size, const auto& sql_of) {
    const Ending small = run(sql_of(size / 10), {});
    const Ending large = run(sql_of(size), {});
    CHECK(large.cell == std::to_string(size));
    CHECK(large.steps <= 12 * (small.steps + 1));
  };
  expect_linear(
      1000, [](size_t n) { return fmt::format("SELECT COUNT(*) FROM ({})", listed(n, "SELECT {0} AS a", " UNION ")); });
  expect_linear(1000, [](size_t n) {
    return fmt::format("SELECT a FROM (SELECT {} AS a) WHERE {}", n, listed(n, "a = {0}", " OR "));
  });
  expect_linear(2000, [](size_t n) {
    return fmt::format("SELECT DISTINCT c{}, * FROM (SELECT {})", n, listed(n, "{0} AS c{0}", ", "));
  });
  expect_linear(5000, [](size_t n) {
    return fmt::format("SELECT COUNT(*) FROM {} WHERE n IN ({})", rows(std::to_string(n)), listed(n, "{1}", ", "));
  });
  expect_linear(40, [](size_t n) {
    return fmt::format("WITH c0 AS (SELECT 0 AS a), {} SELECT a FROM c{}",
                       listed(n, "c{0} AS (SELECT x.a + 1 AS a FROM c{1} x JOIN c{1} y ON x.a = y.a)", ", "), n);
  });
}

TEST_CASE("a long IN list keeps the rules of NULL") {
  const std::string items = listed(20, "{0}", ", ");
  CHECK(run(fmt::format("SELECT 7 IN ({}, NULL)", items), {}).cell == "true");
  CHECK(run(fmt::format("SELECT 21 IN ({})", items), {}).cell == "false");
  CHECK(run(fmt::format("SELECT 21 IN ({}, NULL)", items), {}).cell == "NULL");
  CHECK(run(fmt::format("SELECT NULL::INT IN ({})", items), {}).cell == "NULL");
  CHECK(run(fmt::format("SELECT 7.0 IN ({})", items), {}).cell == "true");
  CHECK(run(fmt::format("SELECT 'A7' COLLATE 'en-ci' IN ({})", listed(20, "'a{0}'", ", ")), {}).cell == "true");
}

}  // namespace
}  // namespace mergelint::engine
