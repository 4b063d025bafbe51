#include "syntax/outline/outline.hpp"

#include <array>

#include "support/catch.hpp"
#include "support/sql.hpp"
#include "syntax/parse/parser.hpp"
#include "text/edit.hpp"

namespace mergelint::syntax {
namespace {

const std::string upsert = "MERGE INTO berth USING arrival a ON berth.id = a.id WHEN MATCHED THEN DELETE";

/// `UPSERT` in the text stands for a whole MERGE.
Outline read(std::string text, Dialect dialect = Dialect::Snowflake) {
  for (size_t at = 0; (at = text.find("UPSERT")) != std::string::npos;) text.replace(at, 6, upsert);
  return outline(test::sql(text), dialect);
}

/// Each statement as its scopes, kind and objects: "procedure/block/merge(berth)". A `!` marks an unreadable one.
std::string sketch(const std::string& text, Dialect dialect = Dialect::Snowflake) {
  constexpr std::array kinds = {"merge", "query",  "insert",   "update", "delete", "truncate", "table",
                                "view",  "stream", "sequence", "alter",  "drop",   "use",      "set",
                                "txn",   "load",   "routine",  "run",    "call",   "harmless", "other"};
  constexpr std::array scopes = {"", "procedure/", "task/", "block/", "branch/", "loop/", "string/"};
  const Outline found = read(text, dialect);
  std::string result;
  for (const FoundStatement& statement : found.statements) {
    std::string line = kinds.at(static_cast<size_t>(statement.kind));
    for (size_t at = statement.scope; at != 0; at = found.scopes[at].parent) {
      line.insert(0, scopes.at(static_cast<size_t>(found.scopes[at].kind)));
    }
    for (const ast::QualifiedName& name : statement.objects) line.append("(").append(name.last().key).append(")");
    result.append(result.empty() ? "" : " ").append(line).append(statement.unreadable.empty() ? "" : "!");
  }
  return result;
}

using Texts = std::vector<std::string>;

/// The text of each MERGE, or "!" if it cannot be read.
Texts merges(const std::string& text, Dialect dialect = Dialect::Snowflake) {
  const Outline found = read(text, dialect);
  Texts texts;
  for (const FoundStatement& statement : found.statements) {
    if (statement.kind == StatementKind::Merge)
      texts.emplace_back(statement.unreadable.empty() ? statement.span.text() : "!");
  }
  return texts;
}

TEST_CASE("statements are named by their first words") {
  CHECK(sketch("USE db; CREATE OR REPLACE TRANSIENT TABLE IF NOT EXISTS s.a (x INT); ALTER TABLE a SWAP WITH b;"
               "BEGIN; UPSERT; COMMIT; DROP VIEW IF EXISTS v, w; GRANT SELECT ON a TO r; COPY INTO a FROM @in;"
               "INSERT ALL INTO a INTO b SELECT 1; TRUNCATE IDENTIFIER('s.c'); EXECUTE TASK t; CALL p(); nonsense") ==
        "use table(a) alter(a)(b) txn merge(berth) txn drop(v)(w) harmless load(a) load(a)(b) truncate(c) run(t) "
        "call(p) other");
  CHECK(sketch("WITH c AS (SELECT 1) UPSERT; WITH c(x) AS (SELECT 1) SELECT x INTO kept FROM c", Dialect::Postgres) ==
        "merge(berth) query(kept)");
}

TEST_CASE("Snowflake bodies") {
  CHECK(sketch("CREATE TASK t WHEN SYSTEM$STREAM_HAS_DATA('s') AS UPSERT; ALTER TASK t RESUME;"
               "ALTER TASK t MODIFY AS BEGIN UPSERT; END; SELECT 1") ==
        "routine(t) task/merge(berth) harmless routine(t) task/block/merge(berth) query");
  const std::string head = "CREATE PROCEDURE p(day DATE, n NUMBER(9, 0)) RETURNS INT LANGUAGE SQL EXECUTE AS OWNER AS ";
  const std::string body =
      "DECLARE k INT; BEGIN IF (k > CASE WHEN n THEN 1 END) THEN UPSERT; ELSE RETURN 1; END IF; "
      "FOR r IN c DO k := 1; END FOR; EXCEPTION WHEN OTHER THEN ROLLBACK; END";
  for (const std::string quote : {"", "$$", "'"}) {
    const std::string text = std::string(head).append(quote).append(body).append(quote).append("; USE db");
    CHECK(sketch(text) ==
          "routine(p) procedure/block/branch/merge(berth) procedure/block/branch/harmless procedure/block/loop/set "
          "procedure/block/branch/txn use");
    CHECK(read(text).scopes[1].variables == Texts{"day", "n"});
    CHECK(read(text).scopes[2].variables == Texts{"k"});
    CHECK_FALSE(read(text).scopes[4].handler);
    CHECK(read(text).scopes.back().handler);
  }
  CHECK(sketch("EXECUTE IMMEDIATE $$ BEGIN UPSERT END $$") == "string/block/merge(berth)");
}

TEST_CASE("a MERGE in two levels of quotes is placed and edited in the file") {
  const Outline found = read(
      "\xEF\xBB\xBF"
      "CREATE PROCEDURE p() RETURNS INT AS '\r\nEXECUTE IMMEDIATE ''UPSERT''; -- done'");
  const FoundStatement& merge = found.statements.back();
  CHECK(merge.keyword.place().line == 2);
  CHECK(merge.keyword.place().column == 21);
  CHECK(file_edit({merge.keyword, "'\n"})->text == "''''\r\n");
  CHECK(found.comments.at(0).text() == "-- done");
}

TEST_CASE("SQL Server needs no semicolons") {
  CHECK(sketch(":setvar db it's\nCREATE PROC p @a AS INT AS SET NOCOUNT ON DELETE x FROM old x\n"
               "IF @a > 0 IF EXISTS (SELECT 1) UPDATE t SET a = CASE WHEN b = 1 THEN 1 ELSE 2 END ELSE PRINT 'no'\n"
               "BEGIN TRY INSERT #t SELECT 1 UNION SELECT 2 MERGE berth b USING a ON 1 = 1 WHEN MATCHED THEN UPDATE "
               "SET x = 1; END TRY BEGIN CATCH THROW END CATCH\nGO\nDROP TABLE IF EXISTS t SELECT 1",
               Dialect::SqlServer) ==
        "routine(p) procedure/set procedure/delete(x)(old) procedure/branch/branch/update(t) "
        "procedure/branch/branch/harmless procedure/block/insert(#t) procedure/block/merge(berth) "
        "procedure/branch/harmless drop(t) query");
  CHECK(merges("INSERT h SELECT * FROM (UPSERT) m EXEC sys.sp_executesql N'UPSERT;', N'@a INT'", Dialect::SqlServer) ==
        Texts{upsert, upsert});
}

TEST_CASE("Oracle packages and SQL*Plus") {
  CHECK(sketch("SET SERVEROUTPUT ON\nPROMPT don't stop\nCREATE PACKAGE BODY k AS n NUMBER; PROCEDURE f; "
               "PROCEDURE p(a IN DATE) IS CURSOR c IS SELECT 1 FROM dual; BEGIN <<l>> FORALL i IN 1..n UPSERT; END p;"
               "END k;\n/\nUPSERT\n/\n@next",
               Dialect::Oracle) ==
        "routine(k) procedure/routine(f) procedure/routine(p) procedure/procedure/loop/merge(berth) merge(berth) call");
}

TEST_CASE("PostgreSQL scripts and dumps") {
  CHECK(sketch("\\set x it's\nBEGIN;\nCOPY t FROM stdin;\n1\to'clock\n\\.\nDO $a$ BEGIN UPSERT; END $a$;"
               "CREATE FUNCTION f() RETURNS void AS $$ UPSERT $$ LANGUAGE sql;"
               "WITH m AS (UPSERT), d AS (DELETE FROM t) TABLE m; EXPLAIN UPSERT; END;",
               Dialect::Postgres) ==
        "txn load(t) block/block/merge(berth) routine(f) procedure/merge(berth) merge(berth) load(t) query harmless "
        "branch/merge(berth) txn");
}

TEST_CASE("BigQuery scripts and Dataform") {
  CHECK(sketch("config { type: \"operations\" }\nDECLARE d DATE; again: WHILE d < x DO UPSERT; END WHILE again;"
               "CREATE PROCEDURE a.p() BEGIN MERGE ${self()} t USING s ON FALSE; END; SELECT 1",
               Dialect::BigQuery) == "set loop/merge(berth) routine(p) procedure/block/merge(${self()}) query");
}

TEST_CASE("notebook cells") {
  CHECK(merges("SELECT 'open\n-- COMMAND ----------\nUPSERT\n-- COMMAND ----------\n-- MAGIC %md\n-- MAGIC UPSERT\n"
               "-- COMMAND ----------\n-- MAGIC %python\n-- MAGIC spark.sql(\"UPSERT\")\n"
               "-- COMMAND ----------\n-- MAGIC %sql\n-- MAGIC UPSERT",
               Dialect::Databricks) == Texts{upsert, upsert, upsert});
}

TEST_CASE("a broken neighbour hides no MERGE") {
  const std::string neighbour =
      GENERATE("SELECT 1", "SELECT f(1, (2;", "SELECT f(1", "SELECT 'open;", "SELECT \"open;",
               "SELECT 'open; SELECT 'x';", "/* open", "SELECT $$ open", "SELECT {{ open", "config { a: {", "END;");
  CHECK(merges(neighbour + "\nUPSERT\nSELECT 'x';\nUPSERT\nINSERT INTO t VALUES (1)") == Texts{upsert, upsert});
}

TEST_CASE("a tag that strips the line break after it does not hide a MERGE") {
  CHECK(merges("{% set a = 1 %}{{ header() -}}\nUPSERT") == Texts{upsert});
  CHECK(merges("{{ header() }}UPSERT") == Texts{upsert});
}

TEST_CASE("a body whose quotes are broken is read as it stands") {
  CHECK(merges("CREATE PROCEDURE p() RETURNS INT AS 'BEGIN SELECT 'x';\nUPSERT; RETURN 'y'; END';\nUPSERT") ==
        Texts{upsert, upsert});
  CHECK(merges("CREATE PROCEDURE p() RETURNS INT AS $$ BEGIN UPSERT; END;") == Texts{upsert});
}

TEST_CASE("a declared variable's first value is a statement") {
  const Outline found = read("DECLARE n INT DEFAULT 3; k INT; c CURSOR FOR SELECT 1 = 1; BEGIN UPSERT; END");
  REQUIRE(found.statements.size() == 2);
  const auto statement = parse_statement(found.statements[0].span, Dialect::Snowflake);
  CHECK(statement->as<ast::Set>()->items.at(0).value->span.text() == "3");
}

TEST_CASE("less common blocks") {
  CHECK(sketch("BEGIN CASE n WHEN 1 THEN NULL; END; UPSERT; END; USE db") ==
        "block/branch/harmless block/merge(berth) use");
  CHECK(merges("WHILE @n < 3 WITH c AS (SELECT 1 a) UPSERT;", Dialect::SqlServer) ==
        Texts{"WITH c AS (SELECT 1 a) " + upsert});
  CHECK(merges("DO $$\n#variable_conflict use_column\nBEGIN FOR r IN UPSERT RETURNING * LOOP NULL; END LOOP; END $$",
               Dialect::Postgres) == Texts{upsert + " RETURNING *"});
  CHECK(merges("CREATE PROCEDURE p() RETURNS INT LANGUAGE JAVASCRIPT AS $$ q = ['MERGE INTO t USING s',"
               "'ON a = b WHEN MATCHED THEN DELETE'].join(' ') $$") ==
        Texts{"MERGE INTO t USING s\nON a = b WHEN MATCHED THEN DELETE"});
}

TEST_CASE("the word MERGE alone is not a statement") {
  CHECK(merges("SELECT merge, a.merge INTO x FROM a INNER MERGE JOIN b ON 1 = 1 OPTION (MERGE JOIN)\n"
               "ALTER PARTITION FUNCTION f() MERGE RANGE (1) SELECT 1 AS merge INTO y",
               Dialect::SqlServer)
            .empty());
  CHECK(merges("ALTER TABLE t\nMERGE PARTITIONS a, b INTO PARTITION c; BEGIN note('Merge into t: ' || n); END;",
               Dialect::Oracle)
            .empty());
  CHECK(merges("-- UPSERT\nINSERT INTO docs VALUES ('UPSERT'); COMMENT ON TABLE t IS 'e.g.\nUPSERT'; SELECT 'UPSERT'")
            .empty());
}

TEST_CASE("names and values spliced into a string become placeholders") {
  const Texts spliced = {"MERGE INTO ${db}.t USING s ON t.d = '${day}' WHEN MATCHED THEN DELETE"};
  CHECK(merges("BEGIN q := 'MERGE INTO ' || :db || '.t USING s ON t.d = ''' || day || ''' WHEN MATCHED THEN DELETE';"
               "EXECUTE IMMEDIATE q; END") == spliced);
  CHECK(merges("CREATE PROCEDURE p() RETURNS INT LANGUAGE JAVASCRIPT AS $$ // don't\n x.replace(/'/g, '');"
               "run('MERGE INTO ' + db + `.t USING s ON t.d = '${day}' ` + \"WHEN MATCHED THEN DELETE\") $$") ==
        spliced);
  CHECK(merges("CREATE PROCEDURE p() RETURNS INT LANGUAGE PYTHON AS $$ # 'UPSERT'\ns.sql(f'''UPSERT''') $$") ==
        Texts{upsert});
}

TEST_CASE("a MERGE assembled at run time is listed as unreadable") {
  const std::string text =
      GENERATE("q := 'UPSERT'; q := q || more;", "q := 'MERGE INTO t '; q := q || 'USING s ON a = b WHEN MATCHED';",
               "EXECUTE IMMEDIATE 'MERGE INTO t USING s ON ' || keys || ' WHEN MATCHED THEN DELETE';",
               "CREATE PROCEDURE p() RETURNS INT LANGUAGE JAVASCRIPT AS $$ q = 'UPSERT'; if (a) q += b; $$");
  CHECK(merges(text) == Texts{"!"});
}

TEST_CASE("nesting past the limits is named") {
  std::string blocks;
  for (int i = 0; i < 300; ++i) blocks += "BEGIN ";
  CHECK(merges(blocks + "UPSERT") == Texts{"!"});
  std::string quotes = "\nUPSERT ";
  for (char tag = 'a'; tag < 'z'; ++tag) quotes.insert(0, {'D', 'O', ' ', '$', tag, '$'}).append({'$', tag, '$'});
  CHECK(merges(quotes, Dialect::Postgres) == Texts{"!"});
}

}  // namespace
}  // namespace mergelint::syntax
