#include "transpile/translating.hpp"

using namespace mergelint;
using namespace mergelint::test;
using enum Dialect;

namespace {

const std::string tables = R"(CREATE TABLE bin (id INTEGER, qty INTEGER, shelf INTEGER);
CREATE TABLE tally (id INTEGER, qty INTEGER, shelf INTEGER);
)";
const std::string join = tables + "MERGE INTO bin t USING tally s ON t.id = s.id\n";
const std::string upsert =
    join + "WHEN MATCHED THEN UPDATE SET qty = s.qty WHEN NOT MATCHED THEN INSERT (id, qty) VALUES (s.id, s.qty)\n";

}  // namespace

TEST_CASE("every kind of clause reaches every engine") {
  const Dialect to = GENERATE(Snowflake, Trino, Lance, Databricks, BigQuery, DuckDb, SqlServer, Oracle, Redshift);
  const Translated translated(join + R"(
    WHEN MATCHED AND s.shelf = 0 THEN DO NOTHING
    WHEN MATCHED AND s.qty > 5 THEN UPDATE SET shelf = s.shelf
    WHEN MATCHED AND s.qty = 0 THEN DELETE
    WHEN MATCHED THEN UPDATE SET qty = s.qty
    WHEN NOT MATCHED AND s.qty > 5 THEN INSERT (id, shelf) VALUES (s.id, 1)
    WHEN NOT MATCHED THEN INSERT (id, qty) VALUES (s.id, s.qty)
    WHEN NOT MATCHED BY SOURCE THEN DELETE;)",
                              Postgres, to, transpile::Options{});
  INFO(translated.refusals() << translated.result.sql);
  CHECK(translated.verified());
}

TEST_CASE("NOT MATCHED BY SOURCE stays one MERGE on an engine without it") {
  const std::string sql = translation(upsert + "WHEN NOT MATCHED BY SOURCE THEN DELETE;", BigQuery, Snowflake);
  CHECK_HOLDS(sql, "WHEN MATCHED AND s.is_missing = 1 THEN DELETE");
  CHECK_HOLDS(sql, "ON t.id IS NOT DISTINCT FROM s.id AND (s.is_missing = 1 OR s.id IS NOT NULL)");
  CHECK_FALSE(holds(sql, "BEGIN"));
}

TEST_CASE("a key that cannot be NULL keeps its plain equality") {
  CHECK_HOLDS(translation(R"(CREATE TABLE bin (id INT NOT NULL, qty INT); CREATE TABLE tally (id INT, qty INT);
    MERGE INTO bin t USING tally s ON t.id = s.id WHEN MATCHED THEN UPDATE SET qty = s.qty
    WHEN NOT MATCHED BY SOURCE THEN UPDATE SET qty = 0;)",
                          Postgres, Trino),
              "ON t.id = s.id WHEN MATCHED AND s.is_missing = 1");
}

TEST_CASE("NOT MATCHED BY SOURCE alone is a plain statement") {
  CHECK_HOLDS(translation(join + "WHEN NOT MATCHED BY SOURCE THEN DELETE;", Postgres, Snowflake),
              "DELETE FROM bin AS t WHERE NOT EXISTS (SELECT 1 FROM tally AS s WHERE t.id = s.id);");
}

TEST_CASE("Redshift gets statements in a transaction, and a deleted row is not inserted again") {
  const std::string sql = translation(join + R"(WHEN MATCHED AND s.qty = 0 THEN DELETE
    WHEN NOT MATCHED THEN INSERT (id, qty) VALUES (s.id, s.qty);)",
                                      Snowflake, Redshift);
  CHECK_HOLDS(sql, "BEGIN; CREATE TEMPORARY TABLE merge_new_rows AS");
  CHECK_HOLDS(sql, "DROP TABLE merge_new_rows; COMMIT;");
}

TEST_CASE("PostgreSQL gets no full join that it cannot run") {
  const std::string sql = translation(tables + R"(MERGE INTO bin t USING tally s ON t.id <=> s.id
    WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;)",
                                      Databricks, Postgres);
  CHECK_FALSE(holds(sql, "BY SOURCE"));
}

TEST_CASE("a star pairs columns as its own engine does") {
  const std::string script = R"(CREATE TABLE bin (id INT, a INT, b INT); CREATE TABLE tally (id INT, b INT, a INT);
    MERGE INTO bin t USING tally s ON t.id = s.id WHEN NOT MATCHED THEN INSERT )";
  CHECK_HOLDS(translation(script + "*;", Databricks, Postgres), "INSERT (id, a, b) VALUES (s.id, s.a, s.b)");
  CHECK_HOLDS(translation(script + "*;", DuckDb, Postgres), "INSERT (id, a, b) VALUES (s.id, s.b, s.a)");
  CHECK_HOLDS(translation(script + "ROW;", BigQuery, Postgres), "VALUES (s.id, s.b, s.a)");
  CHECK_HOLDS(translation(script + "ALL BY NAME;", Snowflake, Postgres), "VALUES (s.id, s.a, s.b)");
}

TEST_CASE("a NULL guard of DO NOTHING lets the row go on") {
  CHECK_HOLDS(translation(join + "WHEN MATCHED AND s.qty = 0 THEN DO NOTHING WHEN MATCHED THEN UPDATE SET qty = 1;",
                          Postgres, Snowflake),
              "WHEN MATCHED AND NOT COALESCE(s.qty = 0, FALSE) THEN");
}

TEST_CASE("DELETE WHERE reads the updated row") {
  CHECK_HOLDS(translation(tables + R"(MERGE INTO bin t USING tally s ON (t.id = s.id)
    WHEN MATCHED THEN UPDATE SET t.qty = t.qty - s.qty WHERE s.shelf = 1 DELETE WHERE t.qty <= 0;)",
                          Oracle, Postgres),
              "WHEN MATCHED AND s.shelf = 1 AND t.qty - s.qty <= 0 THEN DELETE WHEN MATCHED AND s.shelf = 1 THEN "
              "UPDATE SET qty =");
}

TEST_CASE("Oracle is not given a DELETE that its UPDATE would mislead") {
  const std::string clauses = R"(MERGE INTO bin t USING tally s ON t.id = s.id
    WHEN MATCHED AND t.qty = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET qty = s.qty;)";
  CHECK_HOLDS(refusal(tables + clauses, Postgres, Oracle), "4: Oracle decides on DELETE after the UPDATE");
  CHECK_HOLDS(
      translation("CREATE TABLE bin (id INT PRIMARY KEY, qty INT); CREATE TABLE tally (id INT, qty INT);" + clauses,
                  Postgres, Oracle),
      "DELETE WHERE EXISTS (SELECT 1 FROM bin t WHERE t.id = s.id AND t.qty = 0)");
}

TEST_CASE("a WITH goes where the engine takes it") {
  const std::string clause = " s ON t.id = s.id WHEN MATCHED THEN UPDATE SET qty = s.qty;";
  const std::string cte = "WITH low AS (SELECT id, MIN(qty) AS qty FROM tally GROUP BY id) ";
  CHECK_HOLDS(translation(tables + cte + "MERGE INTO bin t USING low" + clause, Postgres, Snowflake),
              "; MERGE INTO bin AS t USING (SELECT id, MIN(qty)");
  CHECK_HOLDS(
      translation(tables + "MERGE INTO bin t USING (" + cte + "SELECT * FROM low)" + clause, Snowflake, SqlServer),
      "; WITH low AS (");
}

TEST_CASE("duplicate matches are spoken of only where they can happen and the engines differ") {
  CHECK_HOLDS(Translated(upsert, DuckDb, Oracle).warnings(), "3: the source is not proven unique");
  CHECK(Translated(upsert, Snowflake, Postgres).warnings().empty());
  CHECK(Translated("-- mergelint: unique tally(id)\n" + upsert, DuckDb, Oracle).warnings().empty());
}

TEST_CASE("duplicates that the original allows do not become an error") {
  CHECK_HOLDS(translation(join + "WHEN MATCHED THEN DELETE;", Snowflake, Postgres),
              "DELETE FROM bin AS t WHERE EXISTS");
  CHECK_HOLDS(translation(join + "WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id);", Snowflake, Trino),
              "INSERT INTO bin (id) SELECT s.id");
}

TEST_CASE("tables without DDL are translated where their columns do not matter") {
  const std::string merge = R"(MERGE INTO bin t USING (SELECT * FROM tally
    QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY seen_at DESC) = 1) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET )";
  CHECK_HOLDS(translation(merge + "qty = s.qty;", Databricks, Postgres),
              "ORDER BY seen_at DESC NULLS LAST) AS row_num FROM tally) AS ranked WHERE row_num = 1");
  CHECK_HOLDS(refusal(merge + "*;", Databricks, Postgres), "2: the columns of bin are not known");
  CHECK_HOLDS(refusal(merge + "qty = s.qty / 2;", Trino, Databricks), "divide differently");
}

TEST_CASE("in its own dialect only a MERGE that the engine rejects is changed") {
  const std::string untouched = "call   refresh( ) ; -- as it is\n";
  CHECK(Translated(untouched + upsert, Snowflake, Snowflake).result.sql == untouched + upsert);
  const Translated mended(untouched + upsert + "WHEN NOT MATCHED BY SOURCE THEN DELETE;", Snowflake, Snowflake);
  CHECK(mended.result.sql.starts_with(untouched + tables));
  CHECK_HOLDS(mended.flat(), "s.is_missing = 1 THEN DELETE");
}

TEST_CASE("a subquery that ON cannot hold is computed in the source") {
  const std::string clause = " WHEN MATCHED THEN UPDATE SET qty = s.qty;";
  CHECK_HOLDS(
      translation(join + "AND t.shelf >= (SELECT MIN(shelf) FROM tally)" + clause, Snowflake, BigQuery),
      "(SELECT MIN(shelf) FROM tally) AS looked_up FROM tally AS s) AS s ON t.id = s.id AND t.shelf >= s.looked_up");
  CHECK_HOLDS(refusal(join + "AND t.shelf IN (SELECT shelf FROM tally)" + clause, Snowflake, DuckDb),
              "about the target's row");
}

TEST_CASE("a MERGE whose check for duplicates is off gets a warning") {
  CHECK_HOLDS(
      Translated("ALTER SESSION SET ERROR_ON_NONDETERMINISTIC_MERGE = FALSE;" + upsert, Snowflake, Postgres).warnings(),
      "Snowflake does not fail where PostgreSQL fails");
}

TEST_CASE("an engine that would pick among duplicates is made to fail where the original does") {
  const Translated translated(upsert, Snowflake, DuckDb);
  CHECK(translated.differences().empty());
  CHECK_HOLDS(translated.flat(),
              "BEGIN; SELECT ERROR('two source rows match one row of bin') FROM bin AS t "
              "WHERE (SELECT COUNT(*) FROM tally AS s WHERE t.id = s.id) > 1; MERGE");
  CHECK_HOLDS(translation(join + "WHEN MATCHED AND s.qty > 0 THEN UPDATE SET qty = 1;", Postgres, DuckDb),
              "WHERE t.id = s.id AND s.qty > 0) > 1;");
  CHECK(Translated(upsert + "; INSERT INTO bin VALUES (1, 1, 1); SELECT id FROM bin;", Snowflake, DuckDb)
            .result.same_on_own_rows);
  CHECK_FALSE(holds(translation("-- mergelint: unique tally(id)\n" + upsert, Snowflake, DuckDb), "ERROR"));
}

TEST_CASE("a subquery that a WHEN clause cannot hold is computed in the source") {
  const Dialect to = GENERATE(BigQuery, Databricks);
  const std::string merge = join + "WHEN MATCHED AND t.qty < (SELECT MAX(x.qty) FROM tally x WHERE x.";
  const std::string sql = translation(merge + "shelf = t.id) THEN UPDATE SET qty = 0;", Postgres, to);
  CHECK_HOLDS(sql, "x.shelf = s.id) AS looked_up");
  CHECK_HOLDS(sql, "WHEN MATCHED AND t.qty < s.looked_up THEN");
  CHECK_HOLDS(refusal(merge + "shelf = t.shelf) THEN UPDATE SET qty = 0;", Postgres, to), "about the target's row");
}

TEST_CASE("Redshift's MERGE has no WITH, and does not read its target as its source") {
  const std::string clauses =
      " s ON t.id = s.qty WHEN MATCHED THEN UPDATE SET shelf = 1 WHEN NOT MATCHED THEN INSERT (id) VALUES (s.qty);";
  const std::string nested =
      "(WITH a AS (SELECT qty FROM tally), b AS (SELECT DISTINCT qty FROM a) SELECT qty FROM b WHERE qty IN (SELECT "
      "qty FROM a))";
  CHECK_FALSE(holds(translation(tables + "MERGE INTO bin t USING " + nested + clauses, Snowflake, Redshift), "WITH"));
  CHECK_FALSE(holds(translation(tables + "MERGE INTO bin t USING bin" + clauses, Snowflake, Redshift), "MERGE INTO"));
}

TEST_CASE("a change returns its rows where the engine can") {
  const std::string output = upsert + "OUTPUT $action AS done, inserted.id, deleted.qty;";
  CHECK_HOLDS(translation(output, SqlServer, Postgres), "RETURNING MERGE_ACTION() AS done, t.id, old.qty;");
  CHECK_HOLDS(refusal(output, SqlServer, Snowflake), "has no RETURNING or OUTPUT");
  CHECK_HOLDS(translation(tables + "DELETE FROM bin WHERE qty = 0 RETURNING id;", Postgres, SqlServer),
              "OUTPUT deleted.id WHERE");
  CHECK_HOLDS(translation(tables + "INSERT INTO bin (id) VALUES (1) RETURNING id + 1 AS n;", Postgres, DuckDb),
              "RETURNING id + 1 AS n;");
}
