#include <algorithm>
#include <array>
#include <limits>

#include "transpile/check/row_equality.hpp"
#include "transpile/translating.hpp"

using namespace mergelint;
using namespace mergelint::test;
using enum Dialect;

TEST_CASE("comments stay with what they speak of") {
  const Translated translated(R"(-- mergelint: dialect snowflake
// Nightly.

MERGE INTO bin t USING tally s ON t.id = s.id
-- only real changes
WHEN MATCHED AND t.qty <> s.qty THEN UPDATE SET qty = s.qty, -- counted
  shelf = s.shelf /* moved */; -- done
/* The end, with a /* inside */
)",
                              Snowflake, Postgres);
  CHECK(translated.result.sql == R"(-- mergelint: dialect postgres
-- Nightly.

MERGE INTO bin AS t
USING tally AS s
ON t.id = s.id
-- only real changes
WHEN MATCHED AND t.qty <> s.qty THEN
  UPDATE SET
    qty = s.qty,  -- counted
    shelf = s.shelf;  /* moved */  -- done

-- The end, with a /* inside
)");
}

TEST_CASE("every refusal of a script is given, with its line") {
  const std::string reasons = refusal(R"(CREATE TABLE bin (id INT);
CREATE STREAM changes ON TABLE bin;
SELECT my_score(id) FROM bin;
SELECT id, METADATA$ACTION FROM changes;
COPY INTO bin FROM @inbox;)",
                                      Snowflake, Postgres);
  CHECK_HOLDS(reasons, "3: the function my_score is not known");
  CHECK_HOLDS(reasons, "4: the metadata of the stream changes is read");
  CHECK_HOLDS(reasons, "5: this kind of statement");
}

TEST_CASE("nothing that bears on the rows is dropped in silence") {
  CHECK_HOLDS(refusal("IF 1 = 0 DELETE FROM bin;", SqlServer, Postgres), "procedural");
  CHECK_HOLDS(refusal("DELETE FROM bin PARTITION (p1);", Oracle, Postgres), "PARTITION (p1) is not modelled");
  CHECK_HOLDS(refusal("SELECT id FROM bin FOR UPDATE;", Postgres, DuckDb), "FOR UPDATE");
  CHECK_HOLDS(refusal("CREATE TEMP TABLE t (id INT) ON COMMIT DELETE ROWS;", Postgres, DuckDb), "a commit empties");
  CHECK_HOLDS(refusal("CREATE TABLE t (id INT REFERENCES u (id) ON DELETE CASCADE);", Postgres, DuckDb), "foreign key");
  CHECK_HOLDS(refusal("BEGIN; DELETE FROM bin; ROLLBACK;", Postgres, Trino), "cannot roll back");
  CHECK_HOLDS(refusal("ALTER SESSION SET WEEK_START = 7;", Snowflake, Postgres), "setting");
}

TEST_CASE("an unknown function is let through on request, and listed") {
  const Translated translated("UPDATE bin SET qty = My_Score(qty, 2);", Snowflake, Postgres,
                              {.allow_unknown_functions = true});
  CHECK_HOLDS(translated.flat(), "SET qty = My_Score(qty, 2)");
  CHECK(translated.result.unknown_functions == std::vector<std::string>{"my_score"});
}

TEST_CASE("a translation that differs is refused with the rows that show it") {
  const Translated translated("CREATE TABLE t (note VARCHAR); UPDATE t SET note = '' WHERE note = 'a';", Postgres,
                              Oracle);
  REQUIRE(translated.result.refused());
  CHECK(translated.result.remarks.front().counterexample.has_value());
}

TEST_CASE("the script's own rows try the new types") {
  CHECK_HOLDS(refusal("CREATE TABLE t (n INT);\nINSERT INTO t SELECT 100000000000000000000;", Snowflake, Postgres),
              "2: ");
  CHECK(Translated("CREATE TABLE t (n NUMBER); INSERT INTO t SELECT 100000000000000000000;", Snowflake, Postgres)
            .result.same_on_own_rows);
}

TEST_CASE("a key that was never enforced is kept, unless the script breaks it") {
  const std::string table = "CREATE TABLE t (id INT PRIMARY KEY);";
  CHECK_HOLDS(translation(table + "INSERT INTO t VALUES (1);", Snowflake, Postgres), "BIGINT, PRIMARY KEY (id)");
  CHECK_HOLDS(translation(table + "INSERT INTO t VALUES (1), (1);", Snowflake, Postgres), "-- PRIMARY KEY (id)");
}

TEST_CASE("layout takes each engine's form") {
  const std::string table = "CREATE TABLE t (id INT, at TIMESTAMP_NTZ) CLUSTER BY (TO_DATE(at), id);";
  CHECK_HOLDS(translation(table, Snowflake, Trino), "WITH (sorted_by = ARRAY['at', 'id'])");
  CHECK_HOLDS(translation(table, Snowflake, Redshift), "SORTKEY (at, id)");
  CHECK_HOLDS(translation(table, Snowflake, Postgres), "-- Was stored by at, id.");
  CHECK_HOLDS(translation("CREATE TABLE t (d DATE, id INT64) PARTITION BY d CLUSTER BY id;", BigQuery, Snowflake),
              "CLUSTER BY (d, id)");
}

TEST_CASE("an engine without defaults gets them in each INSERT") {
  CHECK_HOLDS(
      translation("CREATE TABLE t (id INT, qty INT DEFAULT 7); INSERT INTO t (id) VALUES (1);", Postgres, Trino),
      "INSERT INTO t (id, qty) VALUES (1, 7)");
}

TEST_CASE("a view with a WITH is one statement on SQL Server") {
  const Translated there(
      "CREATE TABLE t (id INT); INSERT INTO t VALUES (1);\nCREATE VIEW v AS WITH c AS (SELECT id FROM t) SELECT id "
      "FROM c;\nSELECT * FROM v;",
      Postgres, SqlServer);
  REQUIRE(there.result.same_on_own_rows);
  CHECK_HOLDS(translation(there.result.sql, SqlServer, Postgres),
              "CREATE VIEW v AS WITH c AS (SELECT id FROM t) SELECT id FROM c;");
}

TEST_CASE("variables are written where they are read, and those without a value become parameters") {
  const std::string table = "CREATE TABLE t (d DATE, n INT);\n";
  CHECK_HOLDS(translation(table + "DECLARE @n INT = 7; SET @n = @n / 2; UPDATE t SET n = @n;", SqlServer, DuckDb),
              "SET n = 3;");
  const Translated given(table + "DELETE FROM t WHERE d < @cutoff;", BigQuery, Postgres);
  CHECK_HOLDS(given.flat(), "d < :cutoff");
  CHECK_HOLDS(given.warnings(), "2: cutoff gets no value here");
  CHECK_HOLDS(refusal(table + "SET top = (SELECT MAX(n) FROM t);", Snowflake, Postgres),
              "2: a variable whose value is queried");
}

TEST_CASE("Oracle's transactions, which begin by themselves, are opened elsewhere") {
  CHECK_HOLDS(
      translation("CREATE TABLE t (n INT); INSERT INTO t VALUES (1); ROLLBACK; SELECT * FROM t;", Oracle, DuckDb),
      "BEGIN; INSERT INTO t (n) VALUES (1); ROLLBACK;");
}

TEST_CASE("a sequence keeps its bounds, or is refused") {
  CHECK_HOLDS(refusal("CREATE SEQUENCE n NO MINVALUE MAXVALUE 9 CYCLE;", Postgres, DuckDb), "form of sequence");
  CHECK_HOLDS(translation("CREATE SEQUENCE n NO MAXVALUE NO CYCLE;", Postgres, DuckDb), "CREATE SEQUENCE n START");
  CHECK_HOLDS(translation("CREATE SEQUENCE n MINVALUE 100;", Postgres, DuckDb), "START WITH 100");
  CHECK_HOLDS(translation("CREATE SEQUENCE n NO MINVALUE INCREMENT 5;", Postgres, DuckDb), "START WITH 1 ");
  CHECK_HOLDS(refusal("CREATE SEQUENCE n INCREMENT BY -1;", Postgres, DuckDb), "form of sequence");
  CHECK_HOLDS(refusal("CREATE SEQUENCE n;", SqlServer, Postgres), "form of sequence");
}

TEST_CASE("what only SQL Server does with a second BEGIN and with TRUNCATE is not passed over") {
  CHECK_HOLDS(refusal("CREATE TABLE t (a INT); BEGIN TRAN; BEGIN TRAN; INSERT INTO t VALUES (1); COMMIT; ROLLBACK;",
                      SqlServer, Postgres),
              "inside another");
  const auto restarts = [](const std::string& column) {
    const Translated translated("CREATE TABLE t (" + column + "); TRUNCATE TABLE t;", SqlServer, Postgres);
    return std::ranges::any_of(translated.result.remarks, [](const auto& remark) {
      return remark.difference == transpile::Difference::Sequences;
    });
  };
  CHECK(restarts("a INT IDENTITY(1, 1)"));
  CHECK_FALSE(restarts("a INT"));
}

TEST_CASE("COUNT_IF of distinct truths is refused") {
  CHECK_HOLDS(refusal("CREATE TABLE t (a INT); SELECT COUNT_IF(DISTINCT a > 1) FROM t;", Snowflake, Postgres),
              "not translated");
}

TEST_CASE("the help of a refusal does not depend on the names in it") {
  const auto help = [](const std::string& sql) {
    return Translated(sql, Snowflake, Postgres).result.remarks.at(0).help;
  };
  CHECK(help("CREATE TABLE t (id INT); SELECT procedures FROM t;").empty());
  CHECK_HOLDS(help("SELECT my_score(1);"), "--allow-unknown-functions");
  CHECK_HOLDS(help("SELECT * FROM t UNION SELECT a, * FROM u;"), "--schema");
  CHECK_HOLDS(help("SELECT 1 FROM t NATURAL JOIN u;"), "--schema");
  CHECK_HOLDS(help("CREATE TASK nightly AS DELETE FROM t;"), "FILE:LINE");
}

TEST_CASE("an infinity is close to no other number") {
  const auto one = [](double number) {
    engine::Rows rows(1);
    rows.add(std::array{Value::floating(number)});
    return rows;
  };
  CHECK_FALSE(transpile::are_same_rows(one(std::numeric_limits<double>::infinity()), one(1)));
  CHECK(transpile::are_same_rows(one(1 + 1e-13), one(1)));
}
