#include "engine/executor.hpp"

#include <set>

#include "engine/clustering.hpp"
#include "engine/session.hpp"
#include "plan/bind.hpp"
#include "support/catch.hpp"
#include "support/sql.hpp"

namespace mergelint::engine {
namespace {

/// Runs all of a script but its last statement, which it binds.
struct Fixture {
  script::Script script;
  Session session;
  plan::Statement last;

  explicit Fixture(const std::string& sql, Dialect dialect = Dialect::Snowflake, Environment environment = {})
      : script("test.sql", syntax::outline(test::sql(sql), dialect)), session(dialect, std::move(environment)) {
    const size_t index = script.statements().size() - 1;
    session.run(script, [](const Executed&) { return true; }, 0, index);
    last = plan::bind({&script.parse(index), session.catalog().get(), dialect});
  }

  /// What the second column of `t` can hold afterwards.
  std::set<std::string> outcomes(const Environment& environment) const {
    std::set<std::string> found;
    PreparedStatement statement(last);
    Chooser chooser;
    do {
      Database database = session.database();
      const bool failed = statement.run(database, environment, chooser).error.has_value();
      const Rows rows = database.rows("t");
      found.insert(failed ? "error" : rows.empty() ? "no row" : to_text(rows[0][1]));
    } while (chooser.next());
    if (!chooser.exhaustive()) found.insert("more");
    return found;
  }

  bool knows(const std::string& key) const {
    return session.knows_rows(*session.catalog()->find({{{.text = key, .key = key}}}));
  }
};

using Outcomes = std::set<std::string>;

std::string with_tables(const std::string& statement) {
  return "CREATE TABLE t (k INT, v INT); INSERT INTO t VALUES (1, 0);"
         "CREATE TABLE s (k INT, v INT); INSERT INTO s VALUES (1, 5), (1, 6), (1, 7), (2, 8);" +
         statement;
}

}  // namespace

TEST_CASE("the chooser lists every outcome of duplicate matches") {
  const std::string sql = with_tables(
      "MERGE INTO t USING s ON t.k = s.k WHEN MATCHED AND s.v = 5 THEN DELETE WHEN MATCHED THEN UPDATE SET v = s.v");
  CHECK(Fixture(sql).outcomes({}) == Outcomes{"error"});
  CHECK(Fixture(sql).outcomes({.checks_duplicates = false}) == Outcomes{"no row", "6", "7"});
  CHECK(Fixture(sql, Dialect::DuckDb).outcomes({.older_runtime = true}) == Outcomes{"no row"});
}

TEST_CASE("an older Databricks counts matches before the clauses' conditions") {
  const Fixture fixture(with_tables("MERGE INTO t USING s ON t.k = s.k WHEN MATCHED AND s.v = 6 THEN UPDATE SET *"),
                        Dialect::Databricks);
  CHECK(fixture.outcomes({}) == Outcomes{"6"});
  CHECK(fixture.outcomes({.older_runtime = true}) == Outcomes{"error"});
}

TEST_CASE("the chooser lists every winner of a tie, or says that there are too many") {
  const auto winners = [](const std::string& source) {
    return Fixture(
               with_tables("MERGE INTO t USING (" + source + ") s ON t.k = s.k WHEN MATCHED THEN UPDATE SET v = s.v"))
        .outcomes({});
  };
  CHECK(winners("SELECT * FROM s QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY v > 6) = 1") == Outcomes{"5", "6"});
  CHECK(winners("SELECT k, ANY_VALUE(v) AS v FROM s GROUP BY k") == Outcomes{"5", "6", "7"});
  CHECK(winners("SELECT * FROM s LIMIT 1") == Outcomes{"0", "5", "6", "7"});
  CHECK(winners("SELECT 1 AS k, SEQ4() AS v FROM TABLE(GENERATOR(ROWCOUNT => 40)) LIMIT 1") == Outcomes{"0", "more"});
}

TEST_CASE("a trace is whole even when the MERGE fails") {
  const Fixture fixture(
      with_tables("MERGE INTO t USING s ON t.k = s.k WHEN MATCHED AND s.v > 9 THEN DELETE "
                  "WHEN MATCHED AND s.v > 5 THEN UPDATE SET v = s.v "
                  "WHEN NOT MATCHED THEN INSERT VALUES (s.k, s.v)"));
  Database database = fixture.session.database();
  Chooser chooser;
  MergeTrace trace;
  const Result result = PreparedStatement(fixture.last).run(database, {}, chooser, &trace);
  REQUIRE(result.error);
  CHECK(result.error->code == ErrorCode::MultiMatch);
  CHECK(database.find("t") == fixture.session.database().find("t"));
  CHECK(trace.source.size() == 4);
  REQUIRE(trace.pairs.size() == 3);
  CHECK_FALSE(trace.pairs[0].clause);
  CHECK(trace.pairs[2].clause == 1U);
  REQUIRE(trace.unmatched_source.size() == 1);
  CHECK(trace.unmatched_source[0].row == 3);
  CHECK(trace.fired == std::vector<bool>{false, true, true});
}

TEST_CASE("a trace tells what became of each partition") {
  const Fixture fixture(
      "CREATE TABLE t (k INT, v INT); INSERT INTO t VALUES (1, 0), (2, 0), (3, 0);"
      "MERGE INTO t USING (SELECT 1 AS k UNION ALL SELECT 3) s ON t.k = s.k "
      "WHEN MATCHED AND s.k = 3 THEN DELETE",
      Dialect::Snowflake, {.partition_rows = 1});
  Database database = fixture.session.database();
  Chooser chooser;
  MergeTrace trace;
  PreparedStatement(fixture.last).run(database, {}, chooser, &trace);
  using enum MergeTrace::Access;
  CHECK(trace.partitions == std::vector{Scanned, Skipped, Rewritten});
}

TEST_CASE("a function that is not modelled takes its value from the environment") {
  const Fixture fixture(with_tables("UPDATE t SET v = draught(k)"));
  CHECK(fixture.outcomes({}) == Outcomes{"error"});
  const auto tenfold = [](const plan::Expr&, Row arguments) { return Value::integer(10 * arguments[0].as_integer()); };
  CHECK(fixture.outcomes({.unknown = tenfold}) == Outcomes{"10"});
}

TEST_CASE("a session knows which tables a statement that it could not run leaves in doubt") {
  const Fixture fixture(
      with_tables("CREATE TABLE u AS SELECT * FROM s; COPY INTO s FROM @quay;"
                  "CREATE TABLE w AS SELECT * FROM s; CREATE TABLE x CLONE w; TRUNCATE TABLE w;"
                  "INSERT INTO t SELECT 1 / 0, 1; SELECT 1"));
  CHECK(fixture.knows("t"));
  CHECK(fixture.knows("u"));
  CHECK(fixture.knows("w"));
  CHECK_FALSE(fixture.knows("s"));
  CHECK_FALSE(fixture.knows("x"));
  CHECK_FALSE(fixture.knows("elsewhere"));
  CHECK_FALSE(Fixture(with_tables("CALL anything(); SELECT 1")).knows("t"));
}

TEST_CASE("clustering depth and overlap are measured on the partitions' ranges") {
  const Fixture fixture(
      "CREATE TABLE t (a INT, b INT);"
      "INSERT INTO t VALUES (1, 1), (2, 4), (3, 2), (4, 6), (5, 3), (6, 3), (7, 8), (8, 9); SELECT 1",
      Dialect::Snowflake, {.partition_rows = 2});
  const TableVersion& table = *fixture.session.database().find("t");
  CHECK(measure_clustering(table, 0).average_depth == 1);
  CHECK(measure_clustering(table, 0).average_overlaps == 0);
  CHECK(measure_clustering(table, 1).average_depth == 2.5);
  CHECK(measure_clustering(table, 1).average_overlaps == 1.5);
}

}  // namespace mergelint::engine
