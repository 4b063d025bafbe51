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

TEST_CASE("a function that differs on unusual arguments is exact, named or refused") {
  const auto of = [](const std::string& call) { return pier + "SELECT " + call + " FROM pier;"; };
  CHECK_HOLDS(Translated(of("LPAD('7', 3, word)"), Postgres, Trino).flat(),
              "CASE WHEN word = '' THEN SUBSTR('7', 1, 3)");
  CHECK_HOLDS(translation(of("unicode(word)"), DuckDb, Postgres), "WHEN word = '' THEN -1");
  CHECK_HOLDS(translation(of("POWER(fee, 2)"), DuckDb, Postgres), "POWER(CAST(fee AS DOUBLE PRECISION), 2)");
  CHECK_HOLDS(differences(of("POWER(fee, 2)"), Postgres, DuckDb), "precision");
  CHECK_HOLDS(differences(of("REVERSE(word)"), Postgres, DuckDb), "edge-values");
  CHECK(differences(of("REVERSE(word)"), Postgres, Trino).empty());
  CHECK_HOLDS(differences(of("SPLIT_PART('a-b', word, 2)"), Postgres, DuckDb), "edge-values");
  CHECK_HOLDS(refusal(of("ROUND(fee, id)"), Postgres, DuckDb), "places that are not constant");
}

TEST_CASE("digits of a second that the original drops are named") {
  const std::string bell = "CREATE TABLE bell (rung TIMESTAMP(6), heard TIMESTAMP(0));";
  const auto [from, to] = GENERATE(std::pair(Postgres, Trino), std::pair(DuckDb, Postgres), std::pair(Trino, DuckDb));
  CHECK(differences(bell + "UPDATE bell SET heard = rung;", from, to) == "precision");
  const std::string rounded =
      "INSERT INTO bell (rung) VALUES (TIMESTAMP '2025-01-02 03:04:05.678901');"
      "SELECT CAST(rung AS TIMESTAMP(0)) FROM bell;";
  CHECK_HOLDS(differences(bell + rounded, from, to), "precision");
  CHECK(Translated(bell + rounded, from, to).result.same_on_own_rows);
  CHECK(differences(bell + "UPDATE bell SET rung = heard, heard = TIMESTAMP '2025-01-02 03:04:05';", from, to).empty());
}

TEST_CASE("a time or bytes are cast only as the original's engine does") {
  CHECK_HOLDS(refusal("CREATE TABLE p (t TIME); SELECT CAST(t AS VARCHAR) FROM p;", Postgres, Trino), "time as text");
  CHECK_HOLDS(differences(pier + "SELECT CAST(word AS TIME) FROM pier;", DuckDb, Postgres), "conversions");
  CHECK_HOLDS(differences(pier + "SELECT CAST(word AS BYTEA) FROM pier;", Postgres, Trino), "conversions");
  CHECK_HOLDS(translation(pier + "SELECT CAST(word AS VARBINARY) FROM pier;", Trino, DuckDb), "ENCODE(word)");
}

TEST_CASE("a number is a timestamp only where it counts seconds") {
  const std::string sql = pier + "SELECT CAST(id AS TIMESTAMP) FROM pier;";
  CHECK_HOLDS(translation(sql, Databricks, Postgres), "'1970-01-01 00:00:00+00:00' + ");
  CHECK_HOLDS(Translated("SELECT CAST(ticks / 1e6 AS TIMESTAMP) FROM bell;", Databricks, Postgres).flat(),
              "'1 microsecond'");
  CHECK_HOLDS(refusal(pier + "SELECT CAST(id AS DATETIME2) FROM pier;", SqlServer, Databricks), "no such cast");
}

TEST_CASE("SQL Server's casts keep their zero and their star") {
  const Translated blank(
      pier + "INSERT INTO pier (word) VALUES (''), ('x'); UPDATE pier SET id = TRY_CAST(word AS INT);", SqlServer,
      Postgres);
  CHECK_HOLDS(blank.flat(), "CASE WHEN RTRIM(word) = '' THEN 0");
  CHECK(blank.result.same_on_own_rows);
  CHECK_HOLDS(Translated(pier + "SELECT CAST(id AS VARCHAR(2)) FROM pier;", SqlServer, Postgres).flat(),
              "> 2 THEN '*'");
  CHECK_HOLDS(differences("CREATE TABLE p (fee MONEY); SELECT CAST(fee AS INT) FROM p;", SqlServer, Postgres),
              "rounding");
}

TEST_CASE("a computed column of PostgreSQL does not depend on the session") {
  const auto table = [](const std::string& column) { return "CREATE TABLE bell (rung TIMESTAMP, " + column + ");"; };
  CHECK_HOLDS(translation(table("d DATE GENERATED ALWAYS AS (CAST(rung AS DATE))"), Databricks, Postgres),
              "(CAST(TIMEZONE('UTC', rung) AS DATE)) STORED");
  CHECK_HOLDS(refusal(table("d STRING GENERATED ALWAYS AS (date_format(rung, 'yyyy-MM'))"), Databricks, Postgres),
              "a date as text");
}

TEST_CASE("a database that the engine cannot reach becomes part of the schema's name") {
  const std::string sql = "DELETE FROM port.dock.pier WHERE id IN (SELECT id FROM sea.dock.pier);";
  CHECK(differences(sql, Snowflake, Postgres) == "session");
  CHECK_HOLDS(translation(sql, Snowflake, Postgres), "FROM port.dock.pier WHERE id IN (SELECT id FROM sea_dock.pier");
  CHECK_HOLDS(translation(sql, Snowflake, Oracle), "FROM port_dock.pier");
  CHECK(differences(sql, Snowflake, Trino).empty());
}

TEST_CASE("OUTPUT INTO becomes an INSERT of what the change returns") {
  const std::string log = pier + "CREATE TABLE diary (n INT IDENTITY, deed VARCHAR(9), id INT);";
  const std::string change =
      "MERGE pier t USING (SELECT DISTINCT id FROM pier) s ON t.id = s.id "
      "WHEN MATCHED THEN UPDATE SET word = 'a\n b' OUTPUT $action, inserted.id INTO ";
  for (const std::string into : {"diary;", "diary (deed, [id]);"}) {
    const Translated translated(std::string(log).append(change).append(into), SqlServer, Postgres);
    CHECK_HOLDS(translated.flat(), "WITH changed AS (MERGE INTO pier");
    CHECK_HOLDS(translated.flat(),
                "RETURNING MERGE_ACTION() AS deed, t.id AS id) INSERT INTO diary (deed, id) SELECT * FROM changed;");
    CHECK_HOLDS(translated.result.sql, "'a\n b'");
    CHECK(translated.differences() == "unverified");
  }
  CHECK_HOLDS(refusal(log + change + "diary (deed);", SqlServer, Postgres), "2 values for 1 columns");
  CHECK_HOLDS(refusal(log + change + "diary (deed, id) OUTPUT deleted.id;", SqlServer, Postgres), "second OUTPUT");
  CHECK_HOLDS(refusal(log + change + "other;", SqlServer, Postgres), "columns of other are not known");
  CHECK_HOLDS(refusal(log + change + "diary;", SqlServer, DuckDb), "no way to store");
}

TEST_CASE("a modified * is written out, or without DDL kept where the engine has its form") {
  const std::string star = "SELECT * EXCLUDE (share) REPLACE (id + 1 AS id) RENAME (word AS name) FROM pier;";
  CHECK_HOLDS(translation(pier + star, Snowflake, Postgres), "SELECT id + 1 AS id, word AS name, fee FROM");
  const std::string renaming = "SELECT * EXCLUDE (share) RENAME (word AS name) FROM pier;";
  CHECK_HOLDS(translation(renaming, Snowflake, DuckDb), "pier.* EXCLUDE (share) RENAME (word AS name)");
  CHECK_HOLDS(refusal(renaming, Snowflake, BigQuery), "columns that * stands for");
  CHECK_HOLDS(translation("SELECT * EXCEPT (a) REPLACE (id + 1 AS id) FROM pier;", BigQuery, Snowflake),
              "pier.* EXCLUDE (a) REPLACE (id + 1 AS id)");
  CHECK_HOLDS(refusal("SELECT * EXCLUDE (a) FROM pier, quay;", Snowflake, Databricks), "columns that * stands for");
  CHECK_HOLDS(translation("SELECT * EXCEPT (n) FROM (SELECT *, 1 AS n FROM pier) p;", BigQuery, Databricks),
              "p.* EXCEPT (n)");
  CHECK_HOLDS(refusal("SELECT * EXCLUDE (a) RENAME (b AS a) FROM pier;", Snowflake, DuckDb),
              "columns that * stands for");
}

TEST_CASE("a table whose query reads one without DDL is said to lack it") {
  const Translated translated("CREATE TABLE boat AS SELECT id FROM fleet; DELETE FROM boat WHERE id = 1;", Snowflake,
                              Postgres);
  CHECK_HOLDS(translated.said(transpile::Remark::Level::Note), "boat has no DDL for some columns");
}

TEST_CASE("one engine reads dates, seconds and JSON alike over two kinds of storage") {
  const Translated translated(
      "CREATE TABLE boat (log VARCHAR, seen TIMESTAMP(6));"
      "SELECT CAST(log AS DATE), CAST(seen AS TIMESTAMP(0)), json_extract_scalar(log, '$.a') FROM boat;",
      Trino, Lance);
  CHECK(translated.verified());
  CHECK(translated.differences().empty());
}

TEST_CASE("REMOVE DUPLICATES copies by position where the columns are not known") {
  const Translated translated("MERGE INTO pier USING boat ON pier.id = boat.id REMOVE DUPLICATES;", Redshift, Postgres);
  CHECK_HOLDS(translated.flat(), "WHERE pier.id = boat.id); INSERT INTO pier SELECT * FROM boat; COMMIT;");
  CHECK_HOLDS(translated.differences(), "missing-ddl");
}
