// What stands around two loads, and what their types say beyond a plan, must not pass for "same".

#include "cli/repository.hpp"

namespace mergelint::test {
namespace {

struct Surroundings : Repository {
  Surroundings() {
    write("tables.ddl",
          "CREATE TABLE vat (id INT PRIMARY KEY, heat INT NOT NULL, share DECIMAL(30, 10), note VARCHAR(50));\n"
          "CREATE TABLE batch (id INT PRIMARY KEY, heat INT NOT NULL, cost DECIMAL(19, 4));\n"
          "CREATE TABLE tally (n INT);\n");
  }

  /// The script with `part` in place of its `~`.
  static std::string filled(std::string script, const std::string& part) {
    return script.replace(script.find('~'), 1, part);
  }
  std::string verdict(const std::string& dialect, const std::string& script, const std::string& before,
                      const std::string& after) const {
    write("a.txt", filled(script, before));
    write("b.txt", filled(script, after));
    return json("verify a.txt b.txt --cases 300 --schema tables.ddl --dialect " + dialect)["verdict"];
  }
  std::string revised(const std::string& dialect, const std::string& path, const std::string& script,
                      const std::string& before, const std::string& after) const {
    write(path, filled(script, before));
    commit();
    write(path, filled(script, after));
    return json("verify --git HEAD --cases 300 --schema tables.ddl --dialect " + dialect)["verdict"];
  }

  const std::string merge = load_of("vat", "batch");
  const std::string guarded =
      "MERGE INTO vat t USING batch s ON t.id = s.id WHEN MATCHED ~ THEN UPDATE SET heat = s.heat;";
  const std::string if_changed = "AND t.heat <> s.heat";
};

TEST_CASE_METHOD(Surroundings, "two definitions differ in all that their types spell") {
  const std::string script = "CREATE TABLE jar (id INT, held ~); UPDATE jar SET id = 1;";
  CHECK(verdict("postgres", script, "INT[]", "TEXT[]") == "unknown");
  CHECK(verdict("postgres", script, "INT[]", "int []") == "same");
  CHECK(verdict("tsql", script, "MONEY", "DECIMAL(19, 4)") == "unknown");
  CHECK(verdict("tsql", script, "NVARCHAR(9)", "[nvarchar](9)") == "same");
  CHECK(verdict("snowflake", script, "BINARY(2)", "BINARY(9)") == "unknown");
}

TEST_CASE_METHOD(Surroundings, "a revision's definitions differ in spelled types, identities and foreign keys") {
  write("load.sql", load_of("jar", "batch"));
  const std::string ddl = "CREATE TABLE jar (id INT, heat INT, held ~);";
  CHECK(revised("postgres", "jar.sql", ddl, "JSON", "JSONB") == "unknown");
  CHECK(revised("postgres", "jar.sql", ddl, "INT", "INT REFERENCES vat (id)") == "unknown");
  CHECK(revised("snowflake", "jar.sql", ddl, "BINARY(2)", "BINARY(9)") == "unknown");
  CHECK(revised("snowflake", "jar.sql", ddl, "INT IDENTITY(1, 1)", "INT IDENTITY(100, 5)") == "unknown");
  CHECK(revised("snowflake", "jar.sql", ddl, "INT", "INTEGER") == "same");
}

TEST_CASE_METHOD(Surroundings, "a type that is held in part counts in a scratch table and under a cast") {
  const std::string staged =
      "DELETE FROM vat; CREATE TABLE #step (id INT, cost ~); INSERT INTO #step SELECT id, cost FROM batch;"
      "INSERT INTO vat (id, heat, share) SELECT id, 0, cost / 3 FROM #step;";
  CHECK(verdict("tsql", staged, "MONEY", "DECIMAL(19, 4)") == "unknown");
  const std::string cast = "CREATE TABLE till (cash MONEY, share DECIMAL(30, 10)); UPDATE till SET share = ~ / 3;";
  CHECK(verdict("tsql", cast, "cash", "CAST(cash AS DECIMAL(19, 4))") == "unknown");
}

TEST_CASE_METHOD(Surroundings, "a variable holds what its declared type lets it") {
  CHECK(verdict("tsql", "DECLARE @v ~; SET @v = 'abcdef'; UPDATE vat SET note = @v;", "VARCHAR(2)", "VARCHAR(20)") ==
        "different");
  CHECK(verdict("tsql", "DECLARE @v INT; SET @v = 1.5; UPDATE vat SET share = ~;", "@v", "1.5") == "different");
  CHECK(verdict("tsql", "DECLARE @v INT; SET @v = 2; UPDATE vat SET share = ~;", "@v", "2") == "same");
  CHECK(verdict("tsql", "DECLARE @v ~ = 10; UPDATE vat SET share = @v / 3;", "MONEY", "DECIMAL(19, 4)") == "unknown");
  const std::string block = "DO $$ DECLARE v ~; BEGIN v := 1.5; UPDATE vat SET share = v; END $$;";
  CHECK(verdict("postgres", block, "INT", "NUMERIC") == "unknown");
  CHECK(verdict("postgres", block, "INT", "int") == "same");
}

TEST_CASE_METHOD(Surroundings, "a count of written rows matters where it is stored or tested") {
  CHECK(verdict("tsql", guarded + " PRINT @@ROWCOUNT;", "", if_changed) == "same");
  CHECK(verdict("tsql", guarded + " INSERT INTO tally VALUES (@@ROWCOUNT);", "", if_changed) == "unknown");
  CHECK(verdict("tsql", guarded + " IF @@ROWCOUNT > 0 DELETE FROM tally;", "", if_changed) == "unknown");
  CHECK(verdict("tsql", guarded + " IF @@ROWCOUNT > 0 DELETE FROM tally;", if_changed, "AND s.heat <> t.heat") ==
        "same");
  CHECK(verdict("postgres", "DO $$ BEGIN " + guarded + " IF NOT FOUND THEN DELETE FROM tally; END IF; END $$;", "",
                if_changed) == "unknown");
  CHECK(revised("tsql", "load.sql", guarded + " INSERT INTO tally VALUES (@@ROWCOUNT);", "", if_changed) == "unknown");
}

TEST_CASE_METHOD(Surroundings, "jumps, loops and handlers bear on the statements that they stand around") {
  CHECK(verdict("tsql", "UPDATE vat SET heat = ~; IF @stop = 1 RETURN; UPDATE vat SET heat = 2;", "1", "3") ==
        "different");
  CHECK(verdict("tsql", "DECLARE @i INT = 0; WHILE @i < 9 BEGIN UPDATE vat SET heat = ~; SET @i = @i + 1; END", "@i",
                "0") == "different");
  CHECK(verdict("tsql", "CREATE PROCEDURE stir @done INT OUTPUT AS BEGIN SET @done = ~; UPDATE vat SET heat = 1; END",
                "1", "2") == "unknown");
  const std::string risky = "UPDATE vat SET heat = 1 / id;";
  const auto tried = [](const std::string& body) {
    return "BEGIN TRY " + body + " END TRY BEGIN CATCH PRINT 'x'; END CATCH";
  };
  CHECK(verdict("tsql", "~", risky, tried(risky)) == "unknown");
  CHECK(verdict("tsql", "~", tried(risky + merge), risky + tried(merge)) == "unknown");
  CHECK(verdict("tsql", tried(guarded), "", if_changed) == "same");
  CHECK(verdict("postgres", "DO $$ BEGIN " + risky + " ~ END $$;", "", "EXCEPTION WHEN OTHERS THEN NULL;") ==
        "unknown");
}

TEST_CASE_METHOD(Surroundings, "a revision changes a load by changing what its condition reads") {
  const auto routine = [](const std::string& body) {
    return "CREATE PROCEDURE stir @mode VARCHAR(9) AS BEGIN " + body + " END";
  };
  CHECK(revised("tsql", "load.sql", routine("DECLARE @on INT = ~; IF @on = 1 " + merge), "1", "2") == "unknown");
  CHECK(revised("tsql", "load.sql", routine("DECLARE @on INT = ~; IF @on = 1 PRINT 'x' ELSE " + merge), "1", "2") ==
        "unknown");
  CHECK(revised("tsql", "load.sql", routine("IF @mode = ~ " + merge), "'a b'", "'ab'") == "unknown");
  CHECK(revised("tsql", "load.sql", routine("IF ~ " + merge), "@mode = 'a'", "@MODE='a'") == "same");
  CHECK(revised("snowflake", "load.sql", guarded, "AND {{ wanted }}", "AND {{ WANTED }}") != "same");
}

TEST_CASE_METHOD(Surroundings, "a query that sets a variable is no comparison, and a variable may name a table") {
  const std::string mark =
      "DECLARE @mark INT; SELECT @mark = ~(heat) FROM batch; " + filled(guarded, "AND s.heat > @mark");
  CHECK(revised("tsql", "load.sql", mark, "MAX", "MIN") == "unknown");
  const std::string after_query =
      "DECLARE @mark INT = 0; DELETE FROM tally WHERE n = 1; SELECT @mark = MAX(heat) FROM batch;";
  CHECK(verdict("tsql", after_query + guarded, "AND s.heat > @mark", "AND @mark < s.heat") == "same");
  CHECK(verdict("tsql", "~", after_query + "UPDATE vat SET heat = @mark;",
                "UPDATE vat SET heat = @mark;" + after_query) != "same");
  CHECK(verdict("snowflake", "SET origin = ~;" + load_of("vat", "IDENTIFIER($origin)"), "'a'", "'b'") == "unknown");
}

TEST_CASE_METHOD(Surroundings, "text that no statement holds must be alike") {
  CHECK(verdict("snowflake", "BEGIN REPEAT UPDATE vat SET heat = 1; UNTIL (n > ~) END REPEAT; END;", "1", "2") ==
        "unknown");
  CHECK(verdict("oracle", "BEGIN EXECUTE IMMEDIATE 'UPDATE vat SET heat = :1' USING ~; END;", "1", "2") == "unknown");
  CHECK(verdict("tsql", "EXEC sp_executesql N'UPDATE vat SET heat = @h', N'@h INT', @h = ~;", "1", "2") == "unknown");
  CHECK(verdict("snowflake",
                "DECLARE c CURSOR FOR SELECT id FROM batch WHERE heat > ~; "
                "BEGIN FOR r IN c DO UPDATE vat SET heat = 1 WHERE id = r.id; END FOR; END;",
                "1", "2") == "unknown");
  CHECK(verdict("postgres", "~", "DO $run$ BEGIN " + merge + " END $run$ LANGUAGE plpgsql;", merge) == "same");
}

TEST_CASE_METHOD(Surroundings, "a revision changes a load through a CTE's table, and by a jump before its COMMIT") {
  const std::string thinned =
      "WITH d AS (SELECT *, ROW_NUMBER() OVER (PARTITION BY heat ORDER BY id ~) AS n FROM batch) DELETE FROM d WHERE n "
      "> 1;";
  CHECK(revised("tsql", "load.sql", thinned + merge, "", "DESC") != "same");
  CHECK(revised("tsql", "load.sql", "BEGIN TRAN;" + merge + "~ COMMIT;", "", "THROW 50000, 'no', 1;") == "unknown");
}

TEST_CASE_METHOD(Surroundings, "a replay of a load alone, on few rows, shows nothing of a limit or another write") {
  const auto replayed = [&](const std::string& limit, const std::string& rest) -> std::string {
    write("a.txt",
          "CREATE TABLE kept (id INT PRIMARY KEY, seen TIMESTAMP NOT NULL);"
          "CREATE TABLE fed (id INT PRIMARY KEY, seen TIMESTAMP NOT NULL);"
          "MERGE INTO kept t USING (SELECT * FROM fed WHERE seen > (SELECT MAX(seen) FROM kept) " +
              limit + ") s ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.seen);" + rest);
    return json("verify --incremental a.txt --cases 300 --dialect postgres")["verdict"];
  };
  CHECK(replayed("", "") == "same");
  CHECK(replayed("ORDER BY id LIMIT 100", "") == "unknown");
  CHECK(replayed("", "DELETE FROM kept WHERE id > 5;") == "unknown");
}

TEST_CASE_METHOD(Surroundings, "a stream and a partial key see the steps between") {
  const std::string upsert = merge.substr(0, merge.find(';')) + " WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.heat);";
  const std::string replace =
      "DELETE FROM vat WHERE id IN (SELECT id FROM batch); INSERT INTO vat SELECT * FROM batch;";
  write("tables.ddl",
        "CREATE TABLE vat (id INT PRIMARY KEY, heat INT); CREATE TABLE batch (id INT PRIMARY KEY, heat INT);"
        "CREATE STREAM vat_changes ON TABLE vat;");
  CHECK(verdict("snowflake", "~", upsert, replace) == "unknown");
  write("tables.ddl", "CREATE TABLE vat (id INT, heat INT); CREATE UNIQUE INDEX hot ON vat (id) WHERE heat > 0;");
  CHECK(verdict("postgres", "~ UPDATE vat SET heat = 0;", "", "UPDATE vat SET heat = 1;") == "unknown");
}

TEST_CASE_METHOD(Surroundings, "collations and orders count beyond what the executor sorts by") {
  const std::string two = R"(CREATE TABLE tag (id INT, a TEXT COLLATE "C", b TEXT COLLATE "en_US", c TEXT);)";
  const std::string update = two + "UPDATE tag SET id = 1 WHERE ~;";
  CHECK(verdict("postgres", update, R"(a COLLATE "C" < b)", R"(a < b COLLATE "en_US")") == "unknown");
  CHECK(verdict("postgres", update, "c < 'B'", "c < 'B' AND c < 'a'") == "unknown");
  CHECK(verdict("postgres", update, "c < 'B'", "NOT c >= 'B'") == "same");
  const std::string query = merge + "SELECT id FROM vat ORDER BY ~;";
  CHECK(verdict("postgres", query, "id", "id DESC") == "unknown");
  CHECK(verdict("postgres", query, "id", "id ASC") == "same");
}

}  // namespace
}  // namespace mergelint::test
