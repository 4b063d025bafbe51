#include "transpile/translating.hpp"

using namespace mergelint;
using namespace mergelint::test;
using enum Dialect;

namespace {

std::string selecting(const std::string& expression) {
  return "CREATE TABLE haul (port VARCHAR(9), kg INTEGER, day DATE);\nSELECT " + expression + " FROM haul;";
}

std::string written(const std::string& expression, Dialect from, Dialect to) {
  return translation(selecting(expression), from, to);
}
std::string reason(const std::string& expression, Dialect from, Dialect to) {
  return refusal(selecting(expression), from, to);
}

}  // namespace

TEST_CASE("a substring is guarded only where it can reach an edge") {
  CHECK_HOLDS(written("SUBSTR(port, CHARINDEX('-', port) + 1)", Snowflake, Postgres),
              "SUBSTRING(port, STRPOS(port, '-') + 1)");
  CHECK_HOLDS(written("SUBSTR(port, 1, kg)", Trino, Postgres), "CASE WHEN kg < 0 THEN 0 ELSE kg END");
}

TEST_CASE("regular expressions keep their reach and their groups") {
  CHECK_HOLDS(written("port RLIKE 'a|b'", Snowflake, Postgres), "port ~ '^(a|b)$'");
  CHECK_HOLDS(written(R"(regexp_replace(port, '(a)', '$\1', 'g'))", DuckDb, Trino), R"('(a)', '\$$1')");
  CHECK_HOLDS(reason("regexp_replace(port, 'a|ab', '')", Postgres, Trino), "the longest");
  CHECK_HOLDS(reason("regexp_like(port, port)", Trino, Postgres), "must be a constant");
}

TEST_CASE("formats and digests change their notation") {
  CHECK_HOLDS(written("TO_CHAR(day, 'YYYY/MM')", Snowflake, DuckDb), "STRFTIME(day, '%Y/%m')");
  CHECK_HOLDS(written("CONVERT(VARCHAR(8), day, 112)", SqlServer, Postgres), "TO_CHAR(day, 'YYYYMMDD')");
  CHECK_HOLDS(written("MD5(port)", Snowflake, Trino), "LOWER(TO_HEX(MD5(TO_UTF8(port))))");
  CHECK_HOLDS(reason("TO_DATE(port, 'DD/MM/YY')", Snowflake, Postgres), "no way is known");
}

TEST_CASE("a placeholder is kept only where it stays one") {
  CHECK_HOLDS(reason("&limit_kg", Oracle, Trino), "have no placeholders such as &limit_kg");
  CHECK_FALSE(Translated(selecting("${limit_kg}"), Oracle, Trino).result.refused());
}

TEST_CASE("a random value is not drawn twice") {
  CHECK_HOLDS(reason("GREATEST(random(), kg)", Trino, Postgres), "cannot be written twice");
}

TEST_CASE("nor is a guard that draws one copied into other clauses") {
  const std::string merge =
      "CREATE TABLE haul (id INT PRIMARY KEY, kg INT); MERGE INTO haul t USING (SELECT 1 AS id) s ON t.id = s.id "
      "WHEN MATCHED AND random() < 0.5 THEN UPDATE SET kg = 1 WHEN MATCHED THEN UPDATE SET kg = 2;";
  CHECK(Translated(merge, Postgres, Dialect::Oracle).result.refused());
  CHECK_FALSE(Translated(merge, Postgres, Trino).result.refused());
}

TEST_CASE("nor is it drawn again for each arm of a CASE") {
  CHECK_HOLDS(reason("CASE FLOOR(random() * 3) WHEN 0 THEN 'a' WHEN 1 THEN 'b' END", Trino, Postgres),
              "cannot be written twice");

  CHECK_FALSE(Translated(selecting("CASE WHEN random() < 0.3 THEN 1 WHEN random() < 0.5 THEN 2 END"), Trino, Postgres)
                  .result.refused());
}
