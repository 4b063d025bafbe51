#include "transpile/names.hpp"
#include "transpile/translating.hpp"

using namespace mergelint;
using namespace mergelint::test;
using enum Dialect;

namespace {

const std::string table = "CREATE TABLE haul (id INT, kg INT);\n";

std::string run_of(const std::string& part, size_t times) {
  std::string text;
  for (size_t i = 0; i < times; ++i) text += part;
  return text;
}

bool is_written(const std::string& sql, Dialect from, Dialect to) {
  const Translated translated(sql, from, to, {.cases = 0});
  UNSCOPED_INFO(translated.refusals());
  return !translated.result.refused();
}

}  // namespace

TEST_CASE("a translation that doubles at each level is refused with its line") {
  const std::string too_long = "2: the translation of this would be too long";
  const auto nest = [](const std::string& before, const std::string& after) {
    return table + "SELECT " + run_of(before, 40) + "kg" + run_of(after, 40) + " FROM haul;";
  };
  CHECK_HOLDS(refusal(nest("DIV0(", ", id)"), Snowflake, Postgres), too_long);
  CHECK_HOLDS(refusal(nest("(", " IS NULL)"), Postgres, SqlServer), too_long);
  CHECK_HOLDS(refusal("DECLARE @n INT = @given;\n" + run_of("SET @n = @n + @n; ", 40), SqlServer, Postgres), too_long);
}

TEST_CASE("so is one in which each of many clauses repeats those before it") {
  const size_t pairs = GENERATE(500U, 2500U);
  const std::string clauses =
      run_of(" WHEN MATCHED AND s.kg = 0 THEN DO NOTHING WHEN MATCHED AND s.kg = 1 THEN DELETE", pairs);
  CHECK_HOLDS(refusal(table + "MERGE INTO haul t USING haul s ON t.id = s.id" + clauses + ";", Postgres, Snowflake),
              "2: the translation of this would be too long");
}

TEST_CASE("a long chain is written in one pass") {
  CHECK(is_written(table + "SELECT random()" + run_of(" + kg", 60) + " FROM haul;", Postgres, Trino));
  CHECK(is_written("SELECT 'a'" + run_of(" + note", 60) + " FROM log;", SqlServer, Postgres));
}

TEST_CASE("an unused name takes the lowest number that is free") {
  const std::vector<std::string> taken{"N", "\"n_2\"", "n_4", "n_x", "note"};
  CHECK(transpile::unused_name("n", taken) == "n_3");
  CHECK(transpile::unused_name("[n]", taken) == "[n_3]");
  CHECK(transpile::unused_name("no", taken) == "no");
}
