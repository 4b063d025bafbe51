// ON CONFLICT, UPDATE ... FROM, and a DELETE with its INSERT. tests/conformance holds their runs to real engines.

#include <fmt/format.h>

#include "cli/repository.hpp"

namespace mergelint::test {
namespace {

const std::string doubled = "(SELECT id, MAX(heat) AS heat FROM firing GROUP BY id, shelf)";
const std::string set_heat = " ON CONFLICT (id) DO UPDATE SET heat = excluded.heat";

struct Kilns : Repository {
  Kilns() {
    write("schema.sql",
          "CREATE TABLE kiln (id INT PRIMARY KEY, heat INT, shelf INT);\n"
          "CREATE TABLE loose (id INT UNIQUE, heat INT, shelf INT NOT NULL);\n"
          "CREATE TABLE twice (id INT PRIMARY KEY, heat INT UNIQUE, shelf INT);\n"
          "CREATE TABLE partly (id INT PRIMARY KEY, heat INT, shelf INT);\n"
          "CREATE UNIQUE INDEX hot ON partly (heat) WHERE heat > 900;\n"
          "CREATE TABLE latest (id INT PRIMARY KEY, heat INT, shelf INT);\n"
          "CREATE TABLE nullable (id INT UNIQUE, heat INT, shelf INT NOT NULL);\n"
          "CREATE TABLE firing (id INT, heat INT, shelf INT);\n");
  }

  std::string flags(const std::string& sql, const std::string& dialect) const {
    write("load.sql", sql + ";\n");
    return "load.sql --schema schema.sql --dialect " + dialect;
  }
  std::string found(const std::string& sql, const std::string& dialect = "postgres") const {
    return rules(flags(sql, dialect));
  }
  std::string listed(const std::string& sql, const char* field = "form",
                     const std::string& dialect = "postgres") const {
    return each("check " + flags(sql, dialect), "merges", field);
  }
  std::string report(const std::string& sql, const std::string& dialect = "postgres") const {
    return run("mergelint check " + flags(sql, dialect)).out;
  }
  std::string verdict(const std::string& first, const std::string& second,
                      const std::string& dialect = "postgres") const {
    write("first.sql", first + ";\n");
    return json("verify first.sql " + flags(second, dialect)).at("verdict");
  }
  Ran translated(const std::string& sql, const std::string& from = "postgres") const {
    return run("mergelint transpile --to snowflake " + flags(sql, from));
  }
};

std::string merge_of(const std::string& target, const std::string& source, const std::string& matched) {
  return fmt::format(
      "MERGE INTO {} t USING {} s ON t.id = s.id {} WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.heat, s.shelf)",
      target, source, matched);
}

TEST_CASE_METHOD(Repository, "ON CONFLICT decides the dialect of a file without a MERGE") {
  write("copy.sql",
        "-- no row matched\nSELECT * FROM `shop.kiln`;\nINSERT INTO kiln VALUES (1) ON CONFLICT DO NOTHING;\n");
  CHECK(each("check copy.sql", "merges", "dialect") == "postgres");
}

TEST_CASE_METHOD(Kilns, "each form is listed, and an ordinary statement is not") {
  CHECK(listed("INSERT INTO kiln VALUES (1, 2, 3) ON CONFLICT DO NOTHING") == "on_conflict");
  CHECK(listed("INSERT OR REPLACE INTO kiln VALUES (1, 2, 3)", "form", "duckdb") == "on_conflict");
  CHECK(listed("UPDATE kiln SET heat = f.heat FROM firing f WHERE f.id = kiln.id") == "update_from");
  CHECK(listed("DELETE FROM kiln WHERE shelf = 1; INSERT INTO kiln SELECT id, heat, 1 FROM firing") == "delete+insert");
  for (const char* sql :
       {"UPDATE kiln SET heat = (SELECT MAX(heat) FROM firing) WHERE id IS DISTINCT FROM 1",
        "UPDATE kiln SET heat = CASE WHEN id IS DISTINCT FROM 1 THEN 1 END",
        "UPDATE k SET heat = 0 FROM kiln k WHERE shelf = 1", "DELETE FROM kiln; INSERT INTO kiln SELECT * FROM firing",
        "DELETE FROM loose WHERE id = 1; INSERT INTO kiln SELECT * FROM firing",
        "INSERT INTO kiln SELECT f.id, 1, 1 FROM firing f JOIN conflict ON conflict.id = f.id"}) {
    CAPTURE(sql);
    CHECK(listed(sql).empty());
  }
}

TEST_CASE_METHOD(Kilns, "a form that cannot be read is skipped, and fails no check") {
  for (const char* sql : {"UPDATE kiln SET heat = = 1 FROM firing",
                          "WITH n AS (INSERT INTO kiln VALUES (1) ON CONFLICT DO NOTHING RETURNING id) SELECT * FROM n",
                          "DELETE FROM kiln WHERE id = 1; INSERT INTO kiln SELECT 1, MAX(heat), 1 FROM kiln"}) {
    CAPTURE(sql);
    CHECK(listed(sql, "status") == "skipped");
    CHECK(run("mergelint check " + flags(sql, "postgres")).status == 0);
  }
  CHECK(listed("INSERT INTO kiln VALUES (1, 2, 3) ON CONFLICT DO NOTHING", "reason", "snowflake") ==
        "Snowflake has no ON CONFLICT");
}

TEST_CASE_METHOD(Kilns, "two stars without DDL are no mistake") {
  for (const char* table : {"loose", "unlisted"}) {
    CHECK(found(fmt::format("DELETE FROM {0} WHERE id = 1; INSERT INTO {0} (id, heat, shelf) "
                            "SELECT a.*, b.* FROM trial a JOIN rack b ON a.rack_id = b.id",
                            table))
              .empty());
  }
}

TEST_CASE_METHOD(Kilns, "duplicates are told as each engine treats them") {
  const std::string upsert = "INSERT INTO kiln (id, heat) " + doubled + set_heat;
  CHECK(holds(report(upsert), "cannot affect row a second time"));
  CHECK(holds(report(upsert), "but ON CONFLICT does not compare it"));
  CHECK(holds(report(upsert, "duckdb"), "DuckDB raises no error"));
  CHECK(found("INSERT INTO kiln (id, heat) " + doubled + " ON CONFLICT DO NOTHING").empty());

  const std::string joined = " FROM " + doubled + " s WHERE t.id = s.id";
  CHECK(
      holds(report("UPDATE kiln t SET heat = s.heat" + joined), "PostgreSQL raises no error, and lets either row win"));
  CHECK(holds(report("UPDATE kiln t SET heat = s.heat" + joined, "bigquery"), "must match at most one source row"));
  CHECK(found("UPDATE kiln t SET heat = s.id + 1" + joined).empty());
  CHECK(found("UPDATE kiln t SET heat = 0" + joined, "bigquery") == "multi-match");
  CHECK(found("UPDATE kiln t SET heat = s.heat FROM firing s WHERE t.id = s.id").empty());

  const std::string replacing =
      "CREATE VIEW v AS " + doubled +
      "; DELETE FROM {0} WHERE id IN (SELECT id FROM v); INSERT INTO {0} (id, heat) SELECT id, heat FROM v";
  CHECK(found(fmt::format(fmt::runtime(replacing), "kiln")) == "duplicate-insert");
  CHECK(found(fmt::format(fmt::runtime(replacing), "history")).empty());
}

TEST_CASE_METHOD(Kilns, "two ways to end show a column in which they differ") {
  const std::string text = report(
      "UPDATE kiln t SET shelf = s.fixed, heat = s.heat FROM (SELECT DISTINCT id, 7 AS fixed, heat FROM firing) s "
      "WHERE t.id = s.id");
  CHECK(holds(text, "info[multi-match]"));
  CHECK(holds(text.substr(text.find("ends as")), "heat"));
}

TEST_CASE_METHOD(Kilns, "SQL Server's UPDATE finds its target among the joins") {
  for (const std::string& from :
       {"kiln t JOIN " + doubled + " s ON t.id = s.id", "kiln t LEFT JOIN " + doubled + " s ON t.id = s.id",
        "latest l JOIN kiln t ON t.id = l.id JOIN " + doubled + " s ON s.id = l.shelf"}) {
    CAPTURE(from);
    CHECK(found("UPDATE t SET heat = s.heat FROM " + from, "tsql") == "multi-match");
    CHECK(listed("UPDATE t SET heat = s.heat FROM " + from, "target", "snowflake") == "kiln");
  }
  write("rows.sql",
        "CREATE TABLE a (id INT, n INT); CREATE TABLE b (id INT, n INT); INSERT INTO a VALUES (1, 5), (2, 5); "
        "INSERT INTO b VALUES (1, 7); UPDATE a SET n = b.n FROM a LEFT JOIN b ON a.id = b.id; SELECT n FROM a ORDER BY "
        "id");
  CHECK(json("run rows.sql --dialect tsql").at("statements").back().at("rows").dump() == R"([["7"],[null]])");
}

TEST_CASE_METHOD(Kilns, "a conflict target needs a whole unique index") {
  const auto into = [&](const char* table, const char* target) {
    return each(
        "check " +
            flags(fmt::format("INSERT INTO {} VALUES (1, 2, 3) ON CONFLICT {} DO NOTHING", table, target), "postgres"),
        "findings", "severity");
  };
  CHECK(into("kiln", "(heat)") == "error");
  CHECK(into("kiln", "(id, heat)") == "error");
  CHECK(into("partly", "(heat)") == "error");
  CHECK(into("partly", "(heat) WHERE heat > 900").empty());
  CHECK(into("twice", "(heat)").empty());
  CHECK(into("kiln", "ON CONSTRAINT kiln_pkey").empty());
  CHECK(into("undefined", "(heat)").empty());
}

TEST_CASE_METHOD(Kilns, "a DELETE and its INSERT are checked as one, and one comment covers both") {
  const std::string load =
      "DELETE FROM firing WHERE shelf > 5;\nINSERT INTO firing SELECT * FROM latest WHERE shelf > ";
  CHECK(found(load + "5").empty());
  CHECK(found(load + "3") == "overwrite-window-mismatch");
  for (const std::string rows : {"latest", "latest WHERE shelf > 7"})
    CHECK(found("DELETE FROM firing WHERE shelf < 5; INSERT INTO firing SELECT * FROM " + rows).empty());
  CHECK(found("-- mergelint: ignore swapped-columns\nDELETE FROM firing WHERE id IN (SELECT id FROM latest);\n"
              "INSERT INTO firing (id, heat, shelf) SELECT id, shelf, heat FROM latest")
            .empty());
}

TEST_CASE_METHOD(Kilns, "a later INSERT into the table of a DELETE is a load of its own") {
  const std::string head = "DELETE FROM firing WHERE shelf > 5; CREATE TEMP TABLE hot AS SELECT * FROM latest; ";
  const std::string refill = head + "INSERT INTO firing SELECT * FROM hot WHERE shelf > ";
  CHECK(listed(refill + "5") == "append");
  CHECK(listed(head + "INSERT INTO firing VALUES (1, (SELECT MAX(heat) FROM hot), 6)").empty());
  CHECK(listed(head + "INSERT INTO kiln SELECT * FROM hot").empty());
  CHECK(verdict(refill + "5", refill + "6") == "different");
  CHECK(json("verify --incremental " + flags(refill + "5", "postgres")).at("verdict") == "unknown");
  const Ran ran = translated(refill + "5");
  CHECK(holds(ran.out, "INSERT INTO firing"));
  CHECK_FALSE(holds(ran.out, "MERGE"));
  const std::string arguments = flags(refill + "5", "postgres");
  commit();
  flags(refill + "6", "postgres");
  CHECK(json("verify --git HEAD " + arguments).at("verdict") == "different");
}

TEST_CASE_METHOD(Kilns, "fix leaves these forms alone") {
  const std::string arguments =
      flags("INSERT INTO kiln (id, heat) " + doubled + set_heat + " WHERE kiln.heat <> excluded.heat", "postgres");
  CHECK(holds(rules(arguments), "null-blind-change-test"));
  CHECK(run("mergelint fix --unsafe --diff " + arguments).out.empty());
  CHECK(holds(run("mergelint fix --keep-latest heat " + arguments).err, "only a MERGE or a dbt model can be repaired"));
}

TEST_CASE_METHOD(Kilns, "verify tells where a MERGE differs from them") {
  const std::string update = "WHEN MATCHED THEN UPDATE SET heat = s.heat";
  const auto against = [&](const std::string& target, const std::string& source, bool updates, const char* dialect) {
    return verdict(
        merge_of(target, source, updates ? update : ""),
        "INSERT INTO " + target + " SELECT * FROM " + source + (updates ? set_heat : " ON CONFLICT DO NOTHING"),
        dialect);
  };
  CHECK(against("kiln", "latest", true, "postgres") == "same");
  CHECK(against("kiln", "latest", false, "postgres") == "same");
  CHECK(against("loose", "nullable", true, "postgres") == "same");
  CHECK(against("kiln", "firing", false, "postgres") == "different");
  CHECK(against("kiln", "firing", true, "duckdb") == "different");
  CHECK(against("loose", "latest", true, "postgres") == "different");
  CHECK(against("loose", "nullable", true, "duckdb") == "different");
  CHECK(against("twice", "latest", false, "postgres") == "different");
  CHECK(against("partly", "latest", false, "postgres") == "unknown");
  CHECK(verdict("INSERT INTO kiln SELECT * FROM firing ORDER BY heat ON CONFLICT DO NOTHING",
                "INSERT INTO kiln SELECT * FROM firing ORDER BY heat DESC ON CONFLICT DO NOTHING") == "different");
  for (const std::string source : {"latest", "firing"}) {
    CHECK(verdict(("MERGE INTO kiln t USING " + source).append(" s ON t.id = s.id ").append(update),
                  "UPDATE kiln t SET heat = s.heat FROM " + source + " s WHERE t.id = s.id") ==
          (source == "latest" ? "same" : "different"));
  }
}

TEST_CASE_METHOD(Kilns, "a branch around a load in one script alone is not the same") {
  const std::string load = merge_of("kiln", "latest", "");
  CHECK(verdict(load, load, "tsql") == "same");
  CHECK(verdict(load, "IF 1 = 0 " + load, "tsql") == "unknown");
  CHECK(verdict("IF 1 = 0 " + load, load, "tsql") == "unknown");
}

TEST_CASE_METHOD(Kilns, "verify --git sees a change to the DELETE alone") {
  const std::string insert = "; INSERT INTO firing SELECT * FROM latest WHERE shelf > 5";
  const std::string arguments = flags("DELETE FROM firing WHERE shelf > 5" + insert, "postgres");
  commit();
  flags("DELETE FROM firing WHERE shelf > 6" + insert, "postgres");
  CHECK(json("verify --git HEAD " + arguments).at("verdict") == "different");
}

TEST_CASE_METHOD(Kilns, "transpile writes a MERGE where that does the same") {
  for (const std::string& sql :
       {"INSERT INTO kiln SELECT * FROM latest" + set_heat,
        std::string("INSERT INTO loose SELECT id, heat, 1 FROM firing ORDER BY shelf ON CONFLICT DO NOTHING"),
        std::string("UPDATE kiln t SET heat = s.heat FROM latest s WHERE t.id = s.id"),
        std::string("DELETE FROM kiln WHERE id IN (SELECT id FROM latest); INSERT INTO kiln SELECT * FROM latest")}) {
    CAPTURE(sql);
    const Ran ran = translated(sql);
    CHECK(ran.status == 0);
    CHECK(ran.out.starts_with("MERGE INTO"));
  }
  CHECK(holds(translated("INSERT INTO kiln SELECT * FROM firing" + set_heat).err, "duplicate-matches"));
  CHECK(holds(translated("INSERT INTO kiln SELECT * FROM firing" + set_heat, "duckdb").out, "ROW_NUMBER()"));
  CHECK(translated("INSERT INTO partly SELECT * FROM latest ON CONFLICT DO NOTHING").out.empty());
  CHECK(translated("UPDATE kiln t SET heat = s.heat FROM firing s WHERE t.id = s.id").out.starts_with("UPDATE"));
  CHECK(translated("DELETE FROM firing WHERE id IN (SELECT id FROM latest); INSERT INTO firing SELECT * FROM latest")
            .out.starts_with("DELETE"));
}

TEST_CASE_METHOD(Repository, "another engine's syntax fails a check only under a stated dialect") {
  write("load.sql", "MERGE INTO kiln t USING #firing s ON t.id = s.id WHEN MATCHED THEN UPDATE SET heat = s.heat;");
  const Ran guessed = run("mergelint check load.sql");
  CHECK(guessed.status == 0);
  CHECK(holds(guessed.out, "SQL Server takes this syntax"));
  CHECK(run("mergelint check load.sql --dialect snowflake").status == 1);
}

TEST_CASE_METHOD(Repository, "a folder that is named like dbt's project file marks no project") {
  write("compiled/dbt_project.yml/hooks/start.sql", "SELECT 1;");
  write("compiled/load.sql", "UPDATE kiln t SET heat = s.heat FROM firing s WHERE t.id = s.id;");
  CHECK(run("mergelint check .").status == 0);
  CHECK(each("check .", "merges", "form") == "update_from");
}

TEST_CASE_METHOD(Repository, "the forms are found in a program's strings") {
  write("job.py",
        "def load(cursor, table):\n"
        "    log.info('Update kiln set heat = 1 from firing')\n"
        "    title = 'Update the set from the menu'\n"
        "    execute_values(cursor, 'INSERT INTO kiln (id, heat) VALUES %s" +
            set_heat +
            "', rows)\n"
            "    cursor.execute(f'UPDATE {table} t SET heat = s.heat FROM " +
            doubled +
            " s WHERE t.id = s.id')\n"
            "    cursor.execute('DELETE FROM kiln WHERE id = %s', [1])\n"
            "    cursor.execute('INSERT INTO kiln (id) VALUES (%s)', [1])\n"
            "    sql += ' ON CONFLICT (id) DO NOTHING'\n");
  CHECK(each("check", "merges", "form") == "on_conflict update_from delete+insert on_conflict");
  CHECK(each("check", "merges", "status") == "analysed analysed analysed skipped");
  CHECK(rules() == "unproven-source-key multi-match unparsed-merge");
}

}  // namespace
}  // namespace mergelint::test
