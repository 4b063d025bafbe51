// What is not modelled must never pass for "same", "safe" or "proven".

#include <fmt/format.h>

#include <array>

#include "cli/repository.hpp"

namespace mergelint::test {
namespace {

const std::string tables =
    "CREATE TABLE kiln (id INT PRIMARY KEY, heat INT, lit TIMESTAMP WITH TIME ZONE);\n"
    "CREATE TABLE firing (id INT PRIMARY KEY, heat INT, lit TIMESTAMP WITH TIME ZONE);\n";
const std::string load = load_of("kiln", "firing");

struct Verdicts : Repository {
  Verdicts() { write("tables.ddl", tables); }

  std::string verdict(const std::string& dialect, const std::string& before, const std::string& after) const {
    write("a.txt", before);
    write("b.txt", after);
    return json("verify a.txt b.txt --cases 300 --schema tables.ddl --dialect " + dialect)["verdict"];
  }
  std::string key(const std::string& dialect, const std::string& script) const {
    write("tables.ddl", "");
    write("load.sql", script);
    return each("check --dialect " + dialect, "merges", "source_key");
  }
  std::string fix(const std::string& dialect, const std::string& rule, const std::string& script) const {
    write("tables.ddl", "");
    write("load.sql", script);
    const nlohmann::json findings = json("check --dialect " + dialect + " --select " + rule)["findings"];
    if (findings.empty()) return "no finding";
    return findings[0]["fix"].is_null() ? "no fix" : findings[0]["fix"]["safety"].get<std::string>();
  }
};

TEST_CASE_METHOD(Verdicts, "a clause on one side is never the same, unless it is known to be idle") {
  // After MERGE INTO, the target, USING, the source, the SET list.
  constexpr std::string_view pattern =
      "MERGE INTO {0} kiln {1} t USING (SELECT * FROM {2} firing {3}) s ON (t.id = s.id) "
      "WHEN MATCHED THEN UPDATE SET heat = s.heat {4};";
  const auto with = [&](size_t place, const std::string& clause) {
    std::array<std::string, 5> parts;
    parts.at(place) = clause;
    return fmt::format(pattern, parts[0], parts[1], parts[2], parts[3], parts[4]);
  };
  const std::vector<std::pair<size_t, std::string>> clauses{{0, "ONLY"},
                                                            {1, "*"},
                                                            {1, "@audit"},
                                                            {1, "PARTITION (east)"},
                                                            {1, "WITH (IGNORE_TRIGGERS)"},
                                                            {1, "WITH (HOLDLOCK)"},
                                                            {2, "ONLY"},
                                                            {3, "PARTITION (east)"},
                                                            {3, "WITH (READPAST)"},
                                                            {3, "TABLESAMPLE (5)"},
                                                            {3, "VERSION AS OF 3"},
                                                            {3, "FOR UPDATE SKIP LOCKED"},
                                                            {3, "OPTION (MAXRECURSION 1)"},
                                                            {3, "CONNECT BY PRIOR id = heat"},
                                                            {4, "LOG ERRORS REJECT LIMIT 5"},
                                                            {4, "RETURNING t.id"}};
  for (const auto& [place, clause] : clauses) {
    CAPTURE(place, clause);
    CHECK(verdict("postgres", with(0, ""), with(place, clause)) != "same");
    CHECK(verdict("postgres", with(place, clause), with(0, "")) != "same");
  }
  CHECK(verdict("postgres", with(0, ""), with(3, "WHERE TRUE")) == "same");
  CHECK(verdict("tsql", with(1, "WITH (HOLDLOCK)"), with(1, "WITH (HOLDLOCK)")) == "same");
}

TEST_CASE_METHOD(Verdicts, "a script leaves what it has committed") {
  const std::string refill = "DELETE FROM kiln; INSERT INTO kiln SELECT id, 100 / heat, lit FROM firing;";
  CHECK(verdict("postgres", "BEGIN;" + load + "COMMIT;", "BEGIN;" + load) == "different");
  CHECK(verdict("postgres", "BEGIN;" + load + "COMMIT;", load) == "same");
  CHECK(verdict("postgres", "BEGIN;" + refill + "COMMIT;", refill) == "different");
  CHECK(verdict("postgres", "BEGIN;" + refill + "COMMIT;", "DO $$ BEGIN " + refill + " END $$;") == "same");
  CHECK(verdict("postgres", "TRUNCATE kiln;", "DROP TABLE kiln;") != "same");
}

TEST_CASE_METHOD(Verdicts, "foreign keys and triggers count where the sides may set them off differently") {
  const std::string upsert =
      "MERGE INTO kiln t USING firing s ON t.id = s.id WHEN MATCHED THEN UPDATE SET heat = s.heat, "
      "lit = s.lit WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.heat, s.lit);";
  const std::string replace =
      "DELETE FROM kiln WHERE id IN (SELECT id FROM firing); INSERT INTO kiln SELECT * FROM firing;";
  CHECK(verdict("postgres", upsert, replace) == "same");
  write("tables.ddl", tables + "CREATE TABLE shelf (kiln_id INT REFERENCES kiln (id) ON DELETE CASCADE);");
  CHECK(verdict("postgres", upsert, replace) == "unknown");
  const std::string update = "UPDATE kiln t SET heat = s.heat FROM firing s WHERE t.id = s.id";
  CHECK(verdict("postgres", update, update + " AND t.heat IS DISTINCT FROM s.heat") == "same");
  write("tables.ddl", tables + "CREATE TRIGGER noted AFTER UPDATE ON kiln FOR EACH ROW EXECUTE FUNCTION note();");
  CHECK(verdict("postgres", update, update + " AND t.heat IS DISTINCT FROM s.heat") == "unknown");
}

TEST_CASE_METHOD(Verdicts, "a foreign key counts where a TRUNCATE or a passing value would break it") {
  write("tables.ddl", tables + "CREATE TABLE shelf (kiln_id INT REFERENCES kiln (id) ON DELETE CASCADE);");
  CHECK(verdict("postgres", "DELETE FROM firing;", "TRUNCATE firing;") == "same");
  CHECK(verdict("postgres", "DELETE FROM kiln;", "TRUNCATE kiln;") == "unknown");
  const std::string clear = "UPDATE shelf SET kiln_id = NULL;";
  CHECK(verdict("postgres", clear, "UPDATE shelf SET kiln_id = NULL WHERE kiln_id IS NOT NULL;") == "same");
  CHECK(verdict("postgres", clear, "UPDATE shelf SET kiln_id = -1;" + clear) == "unknown");
  CHECK(verdict("snowflake", clear, "UPDATE shelf SET kiln_id = -1;" + clear) == "same");
}

TEST_CASE_METHOD(Verdicts, "each setting of an ALTER SESSION must be known") {
  const auto after = [&](const std::string& settings) {
    const std::string start = "ALTER SESSION SET " + settings + "; UPDATE kiln SET heat = id";
    return verdict("snowflake", start, start + " + 0");
  };
  CHECK(after("QUERY_TAG = 'a'") == "same");
  CHECK(after("QUERY_TAG = 'a', WEEK_START = 7") == "unknown");
}

TEST_CASE_METHOD(Verdicts, "an OFFSET after VALUES and a key in a row of totals are not passed over") {
  const std::string rows = "INSERT INTO kiln (id) VALUES (1), (2)";
  CHECK(verdict("postgres", rows, rows + " OFFSET 1") == "different");
  const auto totals = [](const std::string& value) {
    return "INSERT INTO kiln (id, heat) SELECT COALESCE(id, 0), " + value + " FROM firing f GROUP BY ROLLUP (id)";
  };
  CHECK(verdict("postgres", totals("(SELECT f.id)"), totals("ANY_VALUE(id)")) != "same");
}

TEST_CASE_METHOD(Verdicts, "two branches are not apart where one looks at only some rows of the other's table") {
  const auto looking_at = [](const std::string& table) {
    return "MERGE INTO kiln t USING (SELECT DISTINCT id FROM fresh WHERE id NOT IN (SELECT id FROM " + table +
           ") UNION ALL SELECT DISTINCT id FROM firing) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET heat = 1;";
  };
  CHECK(key("postgres", looking_at("firing")) == "proven");
  CHECK(key("postgres", looking_at("ONLY firing")) != "proven");
}

TEST_CASE_METHOD(Verdicts, "of two definitions, a key counts as in the weaker") {
  write("one/firing.sql", "CREATE TABLE firing (id INT, heat INT, PRIMARY KEY (id));");
  write("two/firing.sql", "CREATE TABLE firing (id INT, heat INT, PRIMARY KEY (id));");
  CHECK(key("postgres", load) == "proven");
  write("two/firing.sql", "CREATE TABLE firing (id INT, heat INT, PRIMARY KEY (id) DEFERRABLE);");
  CHECK(key("postgres", load) != "proven");
}

struct Spellings : Verdicts {
  Spellings() { write("tables.ddl", "CREATE TABLE rack (a INT, b INT, c INT, x VARCHAR(50), y VARCHAR(99));"); }

  std::string of(const std::string& dialect, const std::string& first, const std::string& second) const {
    return verdict(dialect, "UPDATE rack SET " + first + " WHERE 1 = 1", "UPDATE rack SET " + second + " WHERE 1 = 1");
  }
};

TEST_CASE_METHOD(Spellings, "operators bind as the engine ranks them") {
  const std::vector<std::array<std::string, 4>> chains{{"tsql", "a & b + c", "(a & b) + c", "a & (b + c)"},
                                                       {"postgres", "a & b + c", "a & (b + c)", "(a & b) + c"},
                                                       {"tsql", "a * b ^ c", "(a * b) ^ c", "a * (b ^ c)"},
                                                       {"bigquery", "a + b ^ c", "(a + b) ^ c", "a + (b ^ c)"},
                                                       {"bigquery", "a | b & c", "a | (b & c)", "(a | b) & c"},
                                                       {"databricks", "a | b & c", "a | (b & c)", "(a | b) & c"},
                                                       {"postgres", "a | b & c", "(a | b) & c", "a | (b & c)"}};
  for (const auto& [dialect, bare, meant, other] : chains) {
    CAPTURE(dialect, bare);
    CHECK(of(dialect, "a = " + bare, "a = " + meant) == "same");
    CHECK(of(dialect, "a = " + bare, "a = " + other) != "same");
  }
}

TEST_CASE_METHOD(Spellings, "a constant means what its engine reads") {
  CHECK(of("databricks", R"(y = 'a\_b')", R"(y = 'a\\_b')") == "same");
  CHECK(of("databricks", R"(y = 'a\_b')", "y = 'a_b'") == "different");
  CHECK(of("databricks", R"(y = '\x41')", "y = 'x41'") == "same");
  CHECK(of("snowflake", R"(y = 'a\_\v')", "y = 'a_v'") == "same");
  CHECK(of("bigquery", R"(y = '\v')", R"(y = '\x0b')") == "same");
  CHECK(of("postgres", R"(y = U&'\0041')", R"(y = '\0041')") != "same");
  CHECK(of("databricks", "y = CAST(1D AS STRING)", "y = CAST(1 AS STRING)") != "same");
  CHECK(of("databricks", "y = CAST(1L AS STRING)", "y = '1'") == "same");
  CHECK(of("snowflake", "y = '{% filter upper %}a{% endfilter %}'", "y = 'a'") != "same");
}

TEST_CASE_METHOD(Spellings, "casts are not the same for being alike in what is modelled of their types") {
  const auto through = [](const std::string& type) { return "y = CAST(CAST(x AS " + type + ") AS VARCHAR(99))"; };
  const std::vector<std::array<std::string, 3>> pairs{{"postgres", "INT[]", "TEXT[]"},
                                                      {"postgres", "NUMERIC(5, 1)[]", "NUMERIC(5, 2)[]"},
                                                      {"postgres", "NAME", "TEXT"},
                                                      {"postgres", "BIT(3)", "BIT(4)"},
                                                      {"postgres", "JSON", "JSONB"},
                                                      {"tsql", "MONEY", "DECIMAL(19, 4)"},
                                                      {"tsql", "SYSNAME", "NVARCHAR(MAX)"},
                                                      {"tsql", "BINARY(9)", "VARBINARY(9)"},
                                                      {"snowflake", "BINARY(16)", "BINARY(2)"},
                                                      {"snowflake", "VECTOR(INT, 3)", "VECTOR(FLOAT, 3)"},
                                                      {"duckdb", "STRUCT(a INT)", "STRUCT(b INT)"},
                                                      {"duckdb", "ENUM('a')", "ENUM('A')"},
                                                      {"oracle", "VARCHAR2(3 BYTE)", "VARCHAR2(3 CHAR)"},
                                                      {"oracle", "FLOAT(2)", "FLOAT(126)"}};
  for (const auto& [dialect, first, second] : pairs) {
    CAPTURE(dialect, first);
    CHECK(of(dialect, through(first), through(second)) != "same");
    CHECK(of(dialect, through(first), through(" " + first)) == "same");
  }
  CHECK(of("postgres", through("INT"), through("integer")) == "same");
  CHECK(of("snowflake", through("NUMBER(9,2)"), through("DECIMAL(9, 2)")) == "same");
  CHECK(of("tsql", "y = CAST(1.5 AS MONEY)", "y = CAST(1.5 AS DECIMAL(19, 4))") != "same");
}

TEST_CASE_METHOD(Verdicts, "a search in a text of another collation is not run as if it had none") {
  const auto run_with = [&](const std::string& collation) {
    write("load.sql", "CREATE TABLE rack (x VARCHAR(9) COLLATE " + collation +
                          "); INSERT INTO rack VALUES ('A'); SELECT CHARINDEX('a', x) FROM rack;");
    return json("run load.sql --dialect tsql")["statements"].back();
  };
  CHECK(run_with("Latin1_General_CI_AS")["rows"][0][0] == "1");
  CHECK(run_with("Latin1_General_CS_AS")["rows"][0][0] == "0");
  CHECK(run_with("Latin1_General_CI_AI")["error"]["code"] == "unsupported");
}

TEST_CASE_METHOD(Verdicts, "the session's time zone is varied unless the scripts set it") {
  const auto compared = [&](const std::string& dialect, const std::string& first, const std::string& second,
                            const std::string& set_up = "") {
    return verdict(dialect, set_up + "UPDATE kiln SET lit = " + first, set_up + "UPDATE kiln SET lit = " + second);
  };
  CHECK(compared("snowflake", "CURRENT_TIMESTAMP()", "SYSDATE()") == "different");
  CHECK(compared("snowflake", "lit::DATE", "CONVERT_TIMEZONE('UTC', lit)::DATE") == "different");
  CHECK(compared("snowflake", "lit::DATE", "lit::TIMESTAMP_LTZ::DATE") == "different");
  CHECK(compared("tsql", "GETDATE()", "GETUTCDATE()") == "different");
  CHECK(compared("oracle", "SYSDATE", "CURRENT_DATE") == "different");
  CHECK(compared("postgres", "lit::date", "(lit AT TIME ZONE 'UTC')::date") == "different");
  CHECK(compared("postgres", "lit + INTERVAL '1 day'", "lit + INTERVAL '24 hours'") == "different");
  CHECK(compared("postgres", "TIMESTAMPTZ '2025-01-01 00:00'", "TIMESTAMPTZ '2025-01-01 00:00+00'") == "different");
  CHECK(compared("postgres", "COALESCE(lit::date, '2025-01-01')",
                 "CASE WHEN lit IS NULL THEN '2025-01-01' ELSE lit::date END") == "same");

  const std::string in_tokyo = "SET TIME ZONE 'Asia/Tokyo';";
  CHECK(compared("postgres", "lit::date", "(lit AT TIME ZONE 'UTC')::date", in_tokyo) == "different");
  CHECK(compared("postgres", "lit::date", "(lit AT TIME ZONE 'Asia/Tokyo')::date", in_tokyo) != "different");
}

TEST_CASE_METHOD(Verdicts, "scripts that leave other objects, or of which one fails, are never the same") {
  const auto differs = [&](const std::string& pattern, const char* first, const char* second) {
    CAPTURE(pattern, second);
    const std::string set_up = "CREATE TABLE tally (id INT);";
    const std::string before = set_up + fmt::format(fmt::runtime(pattern), first) + load;
    const std::string after = set_up + fmt::format(fmt::runtime(pattern), second) + load;
    CHECK(verdict("postgres", before, before) == "same");
    CHECK(verdict("postgres", before, after) != "same");
    CHECK(verdict("postgres", after, before) != "same");
  };
  differs("{} tally; INSERT INTO tally SELECT id FROM kiln;", "DELETE FROM", "DROP TABLE");
  differs("{}", "", "CREATE TABLE spare (id INT);");
  differs("CREATE TABLE {} tally (id INT);", "IF NOT EXISTS", "");
  differs("DROP TABLE {} spare;", "IF EXISTS", "");
  differs("CREATE TABLE pier (id INT{});", "", ", name TEXT");
  differs("INSERT INTO tally {} SELECT id FROM kiln;", "", "OVERRIDING SYSTEM VALUE");
  differs("UPDATE tally SET id = 1; {}", "", "SELECT * FROM kiln;");
  differs("MERGE INTO kiln t USING firing s ON t.id = s.id WHEN {} AND s.heat > 5 THEN DELETE;", "MATCHED",
          "NOT MATCHED");
  differs("{}; DROP TABLE tally; ROLLBACK;", "COMMIT", "BEGIN");
  differs("BEGIN; UPDATE tally SET id = 1; {};", "COMMIT", "ROLLBACK");
  differs("ALTER TABLE tally ADD PRIMARY KEY (id); CREATE TABLE pier (id INT {});", "", "REFERENCES tally");
}

TEST_CASE_METHOD(Verdicts, "skipping rows that compare equal is unknown where the write would still show") {
  const auto skipping = [&](const std::string& dialect, const std::string& columns) {
    const std::string update = "CREATE TABLE rack (" + columns + "); UPDATE rack SET a = b";
    return verdict(dialect, update, update + " WHERE a <> b");
  };
  CHECK(skipping("tsql", "a INT NOT NULL, b INT NOT NULL") == "same");
  CHECK(skipping("tsql", "a INT NOT NULL, b INT NOT NULL, stamp ROWVERSION") == "unknown");
  CHECK(skipping("postgres", "a CITEXT NOT NULL, b CITEXT NOT NULL") == "unknown");
  CHECK(skipping("snowflake", "a TIMESTAMP_TZ NOT NULL, b TIMESTAMP_TZ NOT NULL") == "unknown");
}

TEST_CASE_METHOD(Verdicts, "a guessed type settles nothing about the cast that it is guessed from") {
  CHECK(verdict("snowflake", "UPDATE rack SET lit = heat", "UPDATE rack SET lit = heat::INT") != "same");
}

TEST_CASE_METHOD(Verdicts, "what the executor runs alike, and an engine does not, is never the same") {
  const auto differs = [&](const std::string& dialect, const std::string& pattern, const char* first,
                           const char* second) {
    CAPTURE(pattern);
    const std::string before = fmt::format(fmt::runtime(pattern), first);
    CHECK(verdict(dialect, before, before) == "same");
    CHECK(verdict(dialect, before, fmt::format(fmt::runtime(pattern), second)) != "same");
  };
  differs("oracle",
          "CREATE GLOBAL TEMPORARY TABLE spare (id INT); INSERT INTO spare SELECT id FROM firing; {} "
          "MERGE INTO kiln t USING spare s ON (t.id = s.id) WHEN MATCHED THEN UPDATE SET heat = 1; COMMIT;",
          "", "COMMIT;");
  differs("redshift", "BEGIN; {} kiln; ROLLBACK; " + load, "DELETE FROM", "TRUNCATE");
  differs("tsql", "BEGIN TRAN; " + load + "{} COMMIT; ROLLBACK; " + load, "", "BEGIN TRAN;");
  differs("postgres", "BEGIN {}; " + load + "COMMIT;", "", "READ ONLY");
  differs("tsql", "SET ROWCOUNT 1; DELETE FROM kiln WHERE heat {};", "IN (1, 2)",
          "= 1; DELETE FROM kiln WHERE heat = 2");
  differs("tsql", "UPDATE kiln SET heat = heat + 1;\nGO {}\n", "", "2");
  differs("snowflake", "CREATE VIEW warm AS SELECT {} AS heat FROM firing; " + load, "heat", "heat + 1");
  differs("snowflake", "CREATE {} TABLE spare AS SELECT * FROM firing; " + load, "TEMP", "");
  differs("snowflake", "UPDATE kiln SET heat = {}.NEXTVAL", "odd", "even");
  differs("postgres", "UPDATE kiln SET lit = lit + INTERVAL '{}'", "1 day", "24 hours");
  differs("postgres", "UPDATE kiln SET lit = CURRENT_TIMESTAMP{}", "", "(0)");
  differs("databricks", "MERGE {} INTO kiln t USING firing s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *", "",
          "WITH SCHEMA EVOLUTION");
}

TEST_CASE_METHOD(Verdicts, "a NOT NULL or a declaration that the script undoes makes no fix safe") {
  const std::string null_safe =
      "MERGE INTO kiln t USING firing s ON (t.id = s.id OR (t.id IS NULL AND s.id IS NULL))\n"
      "WHEN MATCHED THEN UPDATE SET heat = s.heat;";
  const std::string required = "CREATE TABLE firing (id INT CONSTRAINT needed NOT NULL, heat INT);";
  CHECK(fix("postgres", "pruning-defeated", required + null_safe) == "safe");
  CHECK(fix("postgres", "pruning-defeated", required + "ALTER TABLE firing DROP CONSTRAINT needed;" + null_safe) !=
        "safe");
  const std::string declared =
      "-- mergelint: immutable kiln(lit)\n"
      "CREATE TABLE kiln (id INT, lit DATE, heat INT) CLUSTER BY (lit); CREATE TABLE firing LIKE kiln;\n";
  CHECK(fix("snowflake", "missing-pruning-column", declared + "INSERT INTO kiln (id) VALUES (1);" + load) == "unsafe");
  const std::string upsert =
      "MERGE INTO kiln t USING firing s ON t.id = s.id WHEN MATCHED THEN UPDATE SET heat = s.heat WHEN NOT MATCHED "
      "THEN INSERT VALUES (s.id, s.lit, s.heat);";
  CHECK(fix("snowflake", "missing-pruning-column", declared + upsert) == "safe");
  for (const char* other :
       {"UPDATE firing SET lit = CURRENT_DATE;", "INSERT INTO kiln SELECT id, CURRENT_DATE, heat FROM spare;",
        "INSERT INTO kiln VALUES (1, '2024-01-01', 1); INSERT INTO firing VALUES (1, '2024-02-01', 2);"}) {
    CAPTURE(other);
    CHECK(fix("snowflake", "missing-pruning-column", fmt::format("{}{}{}", declared, other, upsert)) == "unsafe");
  }
}

TEST_CASE_METHOD(Verdicts, "a proof lapses at what may break it") {
  const std::string peaks = " AS SELECT id, MAX(heat) AS heat FROM sensor GROUP BY id;\n";
  const std::string keyed = "CREATE TABLE works.firing (id INT PRIMARY KEY, heat INT);\n";
  const std::string from_works = load_of("kiln", "works.firing");
  const auto lapses = [&](const std::string& dialect, const std::string& before, const std::string& cause,
                          const std::string& merge) {
    CAPTURE(cause);
    CHECK(key(dialect, before + merge) == "proven");
    CHECK(key(dialect, before + cause + "\n" + merge) != "proven");
  };
  lapses("databricks", "CREATE VIEW firing" + peaks, "ALTER VIEW firing AS SELECT * FROM sensor;", load);
  lapses("snowflake", "CREATE VIEW firing" + peaks, "ALTER VIEW firing RENAME TO older;", load);
  lapses("snowflake", "USE SCHEMA works; CREATE VIEW firing" + peaks, "CREATE SCHEMA trial;", load);
  lapses("postgres", "CREATE TABLE firing" + peaks + "SELECT COUNT(*) FROM firing;", "SELECT refill();", load);
  lapses("postgres", keyed, "ALTER TABLE works.firing SET SCHEMA attic;", from_works);
  lapses("postgres", keyed, "ALTER SCHEMA works RENAME TO attic;", from_works);
  lapses("postgres", keyed + "BEGIN; SET LOCAL search_path TO works;", "COMMIT;", load);
  lapses("postgres", keyed, "ALTER TABLE spare INHERIT works.firing;", from_works);
  lapses("postgres", "CREATE TABLE firing" + peaks, "EXPLAIN ANALYZE INSERT INTO firing SELECT * FROM spare;", load);
  lapses("postgres", "CREATE TABLE firing" + peaks + "CREATE VIEW w AS TABLE firing;", "INSERT INTO w TABLE spare;",
         load);
  lapses("postgres", "CREATE TABLE firing (id INT, heat INT); BEGIN; ALTER TABLE firing ADD PRIMARY KEY (id);",
         "ROLLBACK;", load);
  lapses("postgres", "CREATE TABLE firing (id INT, heat INT); CREATE UNIQUE INDEX ON firing (id);",
         "DROP INDEX firing_id_idx;", load);
  lapses("snowflake", "CREATE VIEW firing" + peaks, "ALTER VIEW firing MODIFY COLUMN id SET MASKING POLICY hide;",
         load);
  lapses("duckdb", keyed, "SET default_collation = 'nocase';", from_works);
  lapses("tsql", keyed, "EXEC sp_rename 'works.spare', 'firing';", from_works);

  CHECK(key("postgres", "CREATE TABLE firing (id INT PRIMARY KEY DEFERRABLE, heat INT);" + load) != "proven");
  CHECK(key("postgres", keyed + load_of("kiln", "(SELECT id, readings(id) AS heat FROM works.firing)")) == "unknown");
  CHECK(key("bigquery", "CREATE VIEW works.Firing" + peaks + from_works) == "unknown");
  CHECK(key("snowflake",
            "CREATE TABLE kiln (id TEXT, heat INT) DEFAULT_DDL_COLLATION = 'en-ci';"
            "CREATE TABLE sensor (id TEXT, heat INT); CREATE VIEW firing" +
                peaks + load) != "proven");
}

TEST_CASE_METHOD(Verdicts, "a guard proves nothing on a runtime that counts matches first") {
  const std::string guarded =
      "MERGE INTO kiln t USING (SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY lit) AS n FROM firing) s\n"
      "ON t.id = s.id WHEN MATCHED AND s.n = 1 THEN UPDATE SET heat = s.heat;";
  CHECK(key("databricks", guarded) == "proven");
  CHECK(key("spark", guarded) != "proven");
  CHECK(key("databricks --older-runtime", guarded) != "proven");
  write("mergelint.toml", "older_runtime = true");
  CHECK(key("databricks", guarded) != "proven");
  const std::string spark_in = "dialect = 'databricks'\n[[overrides]]\ndialect = 'spark'\npaths = ";
  write("mergelint.toml", spark_in + "['load.sql']");
  CHECK(key("databricks", guarded) != "proven");
  write("mergelint.toml", spark_in + "['lake/']");
  CHECK(key("databricks", guarded) == "proven");
}

TEST_CASE_METHOD(Verdicts, "run takes the older runtime from the configuration") {
  write("load.sql",
        "CREATE TABLE kiln (id INT); INSERT INTO kiln VALUES (1); MERGE INTO kiln t USING (SELECT 1 AS id, 1 AS n "
        "UNION ALL SELECT 1, 2) s ON t.id = s.id WHEN MATCHED AND s.n = 1 THEN UPDATE SET id = 5;");
  write("mergelint.toml", "dialect = 'databricks'");
  CHECK(run("mergelint run load.sql").status == 0);
  write("mergelint.toml", "dialect = 'databricks'\nolder_runtime = true");
  CHECK(run("mergelint run load.sql").status == 1);
}

TEST_CASE_METHOD(Verdicts, "a test's DDL proves nothing outside the tests") {
  write("tests/set_up.sql", "CREATE TABLE firing (id INT PRIMARY KEY, heat INT);");
  write("tests/load.sql", load);
  CHECK(key("postgres", load) == "unknown proven");
}

TEST_CASE_METHOD(Verdicts, "a safe fix copies only a constant that the MERGE itself spells") {
  const std::string laid_out =
      "CREATE TABLE kiln (id INT, day DATE, heat INT) PARTITIONED BY (day);\n"
      "CREATE TABLE firing (id INT, day DATE, heat INT);\n";
  const auto from = [&](const std::string& before, const std::string& source) {
    return fix("databricks", "missing-pruning-bound",
               laid_out + before + "MERGE INTO kiln t USING " + source +
                   " s ON t.id = s.id AND t.day = s.day WHEN MATCHED THEN UPDATE SET heat = s.heat;");
  };
  const std::string since = "(SELECT * FROM firing WHERE day >= '2024-05-01')";
  const std::string templated = "(SELECT * FROM firing WHERE day >= '{{ first }}')";
  CHECK(from("", since) == "safe");
  CHECK(from("CREATE VIEW late AS " + since + ";", "late") == "unsafe");
  CHECK(from("{% set first = '2024-05-01' %}", templated) == "no fix");
  CHECK(from("{% set first = var('first', ds) %}", templated).starts_with("no f"));
}

TEST_CASE_METHOD(Verdicts, "a column that orders a row's versions is not taken for immutable") {
  const std::string laid_out =
      "CREATE TABLE kiln (id INT, lit DATE, heat INT) CLUSTER BY (lit); CREATE TABLE firing LIKE kiln;\n";
  const std::string declared = "-- mergelint: immutable kiln(lit)\n" + laid_out;
  const std::string ranked =
      load_of("kiln", "(SELECT * FROM firing QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY lit DESC) = 1)");
  const std::string guarded =
      "MERGE INTO kiln t USING firing s ON t.id = s.id WHEN MATCHED AND s.lit >= t.lit THEN UPDATE SET heat = s.heat;";
  CHECK(fix("snowflake", "missing-pruning-column", declared + load) == "safe");
  for (const std::string& merge : {ranked, guarded}) {
    CHECK(fix("snowflake", "missing-pruning-column", laid_out + merge) == "no finding");
    CHECK(fix("snowflake", "missing-pruning-column", declared + merge) == "unsafe");
  }
}

TEST_CASE_METHOD(Verdicts, "the part of a date may be NULL where dates may be infinite") {
  const std::string script =
      "CREATE TABLE firing (lit DATE NOT NULL, heat INT);\n"
      "MERGE INTO kiln t USING (SELECT EXTRACT(month FROM lit) AS id, heat FROM firing) s\n"
      "ON t.id = s.id OR (t.id IS NULL AND s.id IS NULL) WHEN MATCHED THEN UPDATE SET heat = s.heat;";
  CHECK(fix("duckdb", "pruning-defeated", script) != "safe");
}

TEST_CASE_METHOD(Verdicts, "fix leaves alone what is checksummed or is not the project's") {
  const std::string fixable =
      "-- mergelint: immutable oven(lit)\nCREATE TABLE oven (id INT, lit DATE, heat INT) CLUSTER BY (lit);\n"
      "CREATE TABLE baking LIKE oven;\n" +
      load_of("oven", "baking");
  const Folder outside;
  write("sqitch.plan", "");
  write(".gitmodules", "");
  write("changes.sql", "--liquibase formatted sql\n" + fixable);
  for (const char* path : {"deploy/a.sql", "R__a.sql", "U2__a.sql", "B2__a.sql", "inner/a.sql", "plain.sql"})
    write(path, fixable);
  REQUIRE(run("git init -q inner && ln -s '" + outside.write("far.sql", fixable) + "' link.sql").status == 0);
  CHECK(each("fix", "held_back", "path") ==
        "B2__a.sql R__a.sql U2__a.sql changes.sql deploy/a.sql inner/a.sql link.sql");
  CHECK(read("plain.sql") != fixable);
  CHECK(outside.read("far.sql") == fixable);
}

TEST_CASE_METHOD(Verdicts, "only a baseline is overwritten by one") {
  write("notes.sql", "SELECT \"baseline\" FROM trial;");
  CHECK(run("mergelint check --write-baseline notes.sql").status == 2);
  CHECK(read("notes.sql") == "SELECT \"baseline\" FROM trial;");
}

}  // namespace
}  // namespace mergelint::test
