#include "transpile/translating.hpp"

using namespace mergelint;
using namespace mergelint::test;
using enum Dialect;

namespace {

const std::string pier = "CREATE TABLE pier (id INT, word VARCHAR(40), share DOUBLE PRECISION, fee DECIMAL(12, 2));\n";
const std::string moor =
    "MERGE INTO pier t USING (SELECT DISTINCT id FROM boat) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET fee = 0;\n";

std::string differences(const std::string& sql, Dialect from, Dialect to) {
  const Translated translated(sql, from, to);
  INFO(translated.refusals());
  REQUIRE_FALSE(translated.result.refused());
  CHECK(translated.result.is_accepted() == translated.differences().empty());
  return translated.differences();
}

}  // namespace

TEST_CASE("a translation is for use only when each of its differences is accepted") {
  using transpile::Difference;
  const std::string sql = pier + "UPDATE pier WITH (READPAST) SET fee = @rate;";
  CHECK(differences(sql, SqlServer, Postgres) == "locks parameters");
  CHECK_FALSE(Translated(sql, SqlServer, Postgres, {.accepted = {Difference::Locks}}).result.is_accepted());
  CHECK(Translated(sql, SqlServer, Postgres, {.accepted = {Difference::Locks, Difference::Parameters}})
            .result.is_accepted());
  CHECK(Translated(pier + "DELETE FROM pier;", Snowflake, Postgres, {.cases = 0}).differences() == "unverified");
}

TEST_CASE("hints about plans, and an engine's own way with texts, are no differences") {
  CHECK(differences(pier + "UPDATE pier WITH (ROWLOCK) SET fee = 1 OPTION (RECOMPILE);", SqlServer, Postgres).empty());
  CHECK(differences(pier + "DELETE FROM pier WHERE word IS NULL;", Postgres, Oracle).empty());
}

TEST_CASE("a script without rows is not said to agree on them") {
  CHECK_FALSE(Translated(pier + "UPDATE pier SET fee = 1;", Snowflake, Postgres).result.same_on_own_rows);
}

TEST_CASE("a text is a boolean by the original engine's words") {
  CHECK_HOLDS(translation(pier + "SELECT TRY_TO_BOOLEAN(word) FROM pier;", Snowflake, DuckDb),
              "IN ('true', 't', 'yes', 'y', 'on', '1') THEN TRUE");
  CHECK_HOLDS(translation("CREATE TABLE p (word STRING); SELECT SAFE_CAST(word AS BOOL) FROM p;", BigQuery, Postgres),
              "CASE WHEN LOWER(word) IN ('true') THEN TRUE WHEN LOWER(word) IN ('false') THEN FALSE END");
}

TEST_CASE("a text is a number only in the original engine's spellings") {
  CHECK_HOLDS(Translated(pier + "SELECT TRY_TO_NUMBER(word, 8, 2) FROM pier;", Snowflake, Postgres).flat(),
              "'^ *[-+]?[0-9]*");
  CHECK_HOLDS(differences(pier + "SELECT CAST(word AS INT) FROM pier;", Postgres, Trino), "conversions");
}

TEST_CASE("a float becomes the decimal that the original's engine makes of it") {
  const std::string sql = pier + "INSERT INTO pier (share) VALUES (1.005), (0.285); UPDATE pier SET fee = share;";
  CHECK(Translated(sql, DuckDb, Postgres).result.same_on_own_rows);
  CHECK(Translated(sql, Postgres, DuckDb).result.same_on_own_rows);
  CHECK_HOLDS(Translated(sql, Postgres, DuckDb).flat(), "PRINTF('%.14e', share)");
  CHECK_HOLDS(Translated(sql, DuckDb, Postgres).flat(), "share * 100");
}

TEST_CASE("TRIM removes the original engine's blanks") {
  CHECK_HOLDS(translation(pier + "SELECT TRIM(word) FROM pier;", Postgres, DuckDb), "TRIM(word, ' ')");
  CHECK_HOLDS(translation(pier + "SELECT TRIM(word) FROM pier;", DuckDb, Postgres), R"(BTRIM(word, E' \u00A0\u1680)");
}

TEST_CASE("JSON as text and a kept offset are named") {
  CHECK_HOLDS(differences("CREATE TABLE p (doc JSON); SELECT doc ->> 'fee' FROM p;", DuckDb, Postgres), "json-text");
  CHECK_HOLDS(differences("CREATE TABLE p (t TIMESTAMP_TZ); SELECT t::DATE FROM p;", Snowflake, Postgres),
              "time-zones");
  CHECK_HOLDS(differences("CREATE TABLE p (t TIMESTAMP_TZ, d DATE); UPDATE p SET d = t;", Snowflake, Postgres),
              "time-zones");
  CHECK(differences("CREATE TABLE p (t TIMESTAMP_LTZ); SELECT t::DATE FROM p;", Snowflake, Postgres).empty());
}

TEST_CASE("a wall clock moves between zones") {
  const std::string table = "CREATE TABLE p (t TIMESTAMP_NTZ); SELECT CONVERT_TIMEZONE(";
  const Dialect to = GENERATE(Postgres, DuckDb, Trino, Databricks, BigQuery);
  CHECK(differences(table + "'UTC', 'Europe/Oslo', t) FROM p;", Snowflake, to).empty());
  CHECK_HOLDS(differences(table + "'Europe/Oslo', 'UTC', t) FROM p;", Snowflake, to), "time-zones");
  CHECK_HOLDS(refusal(table + "'UTC', 'EST', t) FROM p;", Snowflake, to), "names of regions");
}

TEST_CASE("a load comes out of its procedure with what fills its source") {
  const Translated translated(pier + R"(CREATE PROCEDURE tidy() RETURNS INT LANGUAGE SQL AS $$ BEGIN
    INSERT INTO diary VALUES (1);
    CREATE TEMPORARY TABLE fleet AS SELECT id FROM pier;
    CREATE TEMPORARY TABLE boat AS SELECT id FROM fleet;
    )" + moor + "CALL report(); END $$;",
                              Snowflake, Postgres);
  CHECK(translated.differences() == "procedural-code");
  CHECK_HOLDS(translated.warnings(), "INSERT on line 3, CALL on line 7");
  CHECK_HOLDS(translated.flat(), "-- Left behind, line 3: INSERT INTO diary VALUES (1) CREATE TEMPORARY TABLE fleet");
  CHECK_HOLDS(translated.flat(), "FROM fleet; MERGE INTO pier");
}

TEST_CASE("a load from a branch is named, and reads no variable as it was before") {
  const Translated translated(pier + R"(DECLARE @fee INT = 1; IF 1 = 2 SET @fee = 2;
    IF 1 = 1 MERGE pier t USING (SELECT 1 AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET fee = @fee;)",
                              SqlServer, Postgres);
  CHECK(translated.differences() == "control-flow parameters procedural-code");
  CHECK_HOLDS(translated.flat(), "fee = :fee");
}

TEST_CASE("bind variables and templates are kept") {
  const Translated translated(pier + "UPDATE pier SET word = 'It''s {day}', fee = ? WHERE id = ?;", Snowflake,
                              Postgres);
  CHECK(translated.differences().empty());
  CHECK_HOLDS(translated.flat(), "word = 'It''s {day}', fee = $1 WHERE id = $2;");
}

TEST_CASE("a stream becomes a table, or a change feed") {
  const std::string stream = "CREATE TABLE quay (id INT); CREATE STREAM boat ON TABLE quay;\n" + pier;
  const Translated table(stream + moor, Snowflake, Postgres);
  CHECK(table.differences() == "streams");
  CHECK_HOLDS(table.flat(), "CREATE TABLE boat (id BIGINT);");
  const Translated feed(stream + "SELECT id FROM boat WHERE METADATA$ACTION = 'DELETE';", Snowflake, Databricks);
  CHECK(feed.differences() == "streams");
  CHECK_HOLDS(feed.flat(), "FROM table_changes('quay', :boat_version)) AS boat");
}

TEST_CASE("what stands in for a sequence, a stage or missing DDL is named") {
  const std::string insert =
      "MERGE INTO pier t USING pier s ON (t.id = s.fee) WHEN NOT MATCHED THEN INSERT (id, fee) VALUES (ids.NEXTVAL, "
      "1);";
  CHECK_HOLDS(differences(pier + insert, Oracle, Databricks), "sequences");
  CHECK_HOLDS(Translated(pier + insert, Oracle, Databricks).flat(), "INSERT (fee) VALUES (1)");
  CHECK_HOLDS(differences("SELECT $1 FROM @inbox/boats.csv;", Snowflake, Postgres), "staged-files");
  CHECK_HOLDS(differences("SELECT a / b FROM t;", Snowflake, Postgres), "missing-ddl");
}
