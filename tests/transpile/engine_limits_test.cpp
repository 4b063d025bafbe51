// What a real engine rejects or reads otherwise, though a plan would run on any.

#include "transpile/translating.hpp"

namespace mergelint::test {
namespace {

using enum Dialect;

const std::string crates =
    "CREATE TABLE crate (id INT, code CHAR(5) NOT NULL, label VARCHAR(20), weight REAL, ms BIGINT, due TIME);\n";

std::string of_crates(const std::string& items) { return crates + "SELECT " + items + " FROM crate;"; }

TEST_CASE("DuckDB is given no interval times a count of over 32 bits") {
  CHECK_HOLDS(translation(of_crates("TO_TIMESTAMP(ms)"), Postgres, DuckDb), "+ INTERVAL (ms) SECOND");
  const Translated millis("CREATE TABLE ping (ms INT64);\nSELECT TIMESTAMP_MILLIS(ms) FROM ping;", BigQuery, DuckDb);
  CHECK(millis.verified());
  CHECK_HOLDS(millis.flat(), "+ INTERVAL (ms) MILLISECOND");
}

TEST_CASE("DuckDB's lengths and counts are narrowed before they move a date or size a padding") {
  CHECK_HOLDS(translation(of_crates("DATE '2020-01-01' + LENGTH(label)"), Postgres, DuckDb),
              "+ CAST(LENGTH(label) AS INTEGER)");
  CHECK_HOLDS(translation(of_crates("LPAD(label, LENGTH(label) + 1)"), Postgres, DuckDb),
              "CAST(LENGTH(label) + 1 AS INTEGER)");
  CHECK_HOLDS(translation(of_crates("SUBSTRING(label, 1, LENGTH(label))"), Postgres, DuckDb), "1, LENGTH(label))");
}

TEST_CASE("an outer join for DuckDB has only subqueries that one side can compute") {
  const auto joined = [](const std::string& test) {
    return crates + "SELECT a.id FROM crate AS a LEFT JOIN crate AS b ON a.id = b.ms AND " + test + ";";
  };
  CHECK_HOLDS(refusal(joined("a.ms IN (SELECT id FROM crate)"), Postgres, DuckDb), "outer join");
  CHECK_HOLDS(translation(joined("b.ms IN (SELECT id FROM crate)"), Postgres, DuckDb), "LEFT JOIN");
  CHECK_HOLDS(translation(joined("b.id = (SELECT MAX(id) FROM crate WHERE ms = a.ms)"), Postgres, DuckDb), "LEFT JOIN");
}

TEST_CASE("bytes are not joined to a text, and a zoned time goes by its wall clock") {
  const std::string seals = "CREATE TABLE seal (mark BYTEA, sealed TIMESTAMPTZ);\n";
  CHECK_HOLDS(refusal(seals + "SELECT CONCAT(mark, '|') FROM seal;", Postgres, DuckDb), "no way is known");
  CHECK_HOLDS(translation(seals + "SELECT sealed::time FROM seal;", Postgres, DuckDb),
              "CAST(CAST(sealed AS TIMESTAMP) AS TIME)");
}

TEST_CASE("a function gets a CHAR with the blanks that the original's did") {
  CHECK_HOLDS(translation(of_crates("CONCAT(code, '|')"), Postgres, DuckDb), "CONCAT(RPAD(code, 5, ' '), '|')");
  CHECK_HOLDS(translation(of_crates("code LIKE 'a%'"), Postgres, DuckDb), "RPAD(code, 5, ' ') LIKE 'a%'");
  CHECK_HOLDS(translation(of_crates("code || '|'"), Postgres, DuckDb), "RTRIM(code, ' ') || '|'");
  CHECK_HOLDS(translation(of_crates("code + '|'"), SqlServer, Postgres), "RPAD(code, 5, ' ') || '|'");
  CHECK_HOLDS(translation(of_crates("CAST(label AS CHAR(30)) + '|'"), SqlServer, Postgres), ", 30, ' ') || '|'");
  CHECK_HOLDS(translation(of_crates("CASE WHEN code LIKE '%a' THEN 1 END"), SqlServer, Postgres),
              "RTRIM(code) ILIKE '%a'");
}

TEST_CASE("a CHAR that is only copied may lose its blanks") {
  CHECK_HOLDS(translation(crates + "UPDATE crate SET code = label;", SqlServer, Postgres), "SET code = label");
}

TEST_CASE("a REAL meets an exact number in the type that the original's engine chose") {
  CHECK_HOLDS(translation(of_crates("weight > 0.1"), Postgres, DuckDb), "weight > CAST(0.1 AS DOUBLE)");
  CHECK_HOLDS(translation(of_crates("weight > 0.1"), DuckDb, Postgres), " AS REAL)");
  CHECK_HOLDS(translation(of_crates("weight > 0"), Postgres, DuckDb), "weight > 0");
}

TEST_CASE("an aggregate in a form that the new engine rejects is refused") {
  CHECK_HOLDS(refusal(of_crates("COUNT(DISTINCT id) OVER ()"), Snowflake, Postgres), "no DISTINCT over a window");
  CHECK_HOLDS(refusal(of_crates("LISTAGG(label) WITHIN GROUP (ORDER BY id) OVER ()"), Snowflake, Postgres),
              "no ordered aggregate over a window");
  CHECK_HOLDS(refusal(of_crates("COUNT(DISTINCT id, label)"), Snowflake, DuckDb), "no COUNT of several values");
  CHECK_HOLDS(refusal(of_crates("LISTAGG(DISTINCT id, ',') WITHIN GROUP (ORDER BY id)"), Snowflake, Postgres),
              "order distinct texts");
  CHECK_HOLDS(refusal(of_crates("STRING_AGG(label, label ORDER BY id)"), Postgres, DuckDb), "separator");
  CHECK_HOLDS(translation(of_crates("COUNT(DISTINCT id) OVER ()"), Snowflake, DuckDb), "COUNT(DISTINCT id) OVER ()");
  CHECK_HOLDS(translation("CREATE TABLE tag (id UUID);\nSELECT MIN(id) FROM tag;", DuckDb, Postgres),
              "CAST(MIN(CAST(id AS VARCHAR)) AS UUID)");
}

TEST_CASE("a default of LAG keeps its fraction") {
  CHECK_HOLDS(translation(of_crates("LAG(id, 1, 0.5) OVER (ORDER BY id)"), Postgres, DuckDb), "LAG(CAST(id AS DECIMAL");
  CHECK_HOLDS(refusal(of_crates("LAG(id, 1, 0.5) OVER (ORDER BY id)"), DuckDb, Postgres), "no way is known");
}

TEST_CASE("DuckDB's limits on times, rows, RETURNING and new columns are kept to") {
  CHECK_HOLDS(refusal(of_crates("DATE_TRUNC(hour, due)"), Snowflake, DuckDb), "no way is known");
  CHECK_HOLDS(refusal(of_crates("(id, ms) NOT IN (SELECT id, ms FROM crate)"), DuckDb, Postgres), "several columns");
  CHECK_HOLDS(
      refusal(crates + "DELETE FROM crate USING crate AS o WHERE o.ms = crate.id RETURNING o.label;", Postgres, DuckDb),
      "another table");
  CHECK_HOLDS(translation(crates + "ALTER TABLE crate ADD COLUMN tier INT NOT NULL DEFAULT 3;", Postgres, DuckDb),
              "ADD COLUMN tier INTEGER DEFAULT 3; ALTER TABLE crate ALTER COLUMN tier SET NOT NULL;");
}

TEST_CASE("what a type does beyond its Type is a difference") {
  const auto differences = [](const std::string& item) {
    const std::string table = "CREATE TABLE fee (raw VARBINARY(MAX), price MONEY, rate DECIMAL(9, 4), n INT);\n";
    return Translated(table + "SELECT " + item + " FROM fee;", SqlServer, Postgres).differences();
  };
  CHECK_HOLDS(differences("CAST(raw AS BINARY(2))"), "precision");
  CHECK_HOLDS(differences("CAST(raw AS VARBINARY(2))"), "precision");
  CHECK_HOLDS(differences("price / n"), "precision");
  CHECK(differences("CAST(raw AS VARBINARY(MAX))").empty());
  CHECK(differences("price * n").empty());
  CHECK_FALSE(holds(differences("rate / n"), "precision"));
}

}  // namespace
}  // namespace mergelint::test
