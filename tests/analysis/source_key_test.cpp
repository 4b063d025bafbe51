#include "analysis/source_key.hpp"

#include <fmt/format.h>

#include "bound_merge.hpp"
#include "support/catch.hpp"

namespace mergelint::analysis {
namespace {

std::string merge_from(const std::string& query) {
  return fmt::format("MERGE INTO bin t USING ({}) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET qty = 1", query);
}

KeyVerdict verdict(const std::string& query) {
  return source_key(test::BoundMerge(merge_from(query)).lineage()).verdict;
}

/// `pattern` gets each number from 1 to `count`, and the one before it.
std::string repeated(std::string_view pattern, int count) {
  std::string text;
  for (int i = 1; i <= count; ++i) text += fmt::format(fmt::runtime(pattern), i, i - 1);
  return text;
}

TEST_CASE("a proof names its facts and how far each is trusted") {
  const test::BoundMerge bound(
      "-- mergelint: unique rack(id)\n" +
      merge_from("SELECT y.id FROM (SELECT id FROM tally GROUP BY id) y JOIN rack r ON r.id = y.id"));
  const SourceKey key = source_key(bound.lineage());
  CHECK(key.verdict == KeyVerdict::Declared);
  REQUIRE(key.facts.size() == 2);
  CHECK(key.facts[0].text == "rack has one row per id");
  CHECK(key.facts[0].trust == catalog::Trust::Declared);
  CHECK(key.facts[0].span.place().line == 1);
  CHECK(key.facts[1].text == "GROUP BY keeps one row per id");
}

TEST_CASE("CTEs that each read the last twice are not unfolded") {
  const std::string first = "WITH c0 AS (SELECT id, SUM(qty) AS qty FROM tally GROUP BY id)";
  const std::string last = " SELECT * FROM c40";
  const std::string kind = GENERATE("JOIN", "LEFT JOIN");
  const std::string step =
      ", c{0} AS (SELECT a.id, a.qty + b.qty AS qty FROM c{1} a " + kind + " c{1} b ON a.id = b.id)";
  CHECK(verdict(first + repeated(step, 40) + last) == KeyVerdict::Proven);
  CHECK(verdict(first + repeated(", c{0} AS (SELECT * FROM c{1} UNION ALL SELECT * FROM c{1})", 40) + last) <
        KeyVerdict::Declared);
}

TEST_CASE("wide and long sources are followed to the end") {
  CHECK(verdict("SELECT DISTINCT id" + repeated(", id + {0} AS c{0}", 2000) + " FROM tally") == KeyVerdict::Proven);
  CHECK(verdict("SELECT 0 AS id" + repeated(" UNION ALL SELECT {0}", 1000)) == KeyVerdict::Proven);
  CHECK(verdict("SELECT 1000 AS id" + repeated(" UNION ALL SELECT {0}", 1000)) == KeyVerdict::Evidence);
  CHECK(verdict("SELECT * FROM (VALUES (0)" + repeated(", ({0})", 5000) + ") v (id)") == KeyVerdict::Proven);
  CHECK(verdict("SELECT * FROM (VALUES (5000)" + repeated(", ({0})", 5000) + ") v (id)") == KeyVerdict::Evidence);
}

TEST_CASE("what is guessed or not modelled proves nothing") {
  CHECK(verdict("SELECT id FROM (SELECT a.id AS k FROM a GROUP BY 1) x, b, c WHERE x.k = 1") == KeyVerdict::Unknown);
  CHECK(verdict("SELECT * FROM a UNION SELECT * FROM b") == KeyVerdict::Unknown);
  CHECK(verdict("SELECT id FROM (SELECT id, up FROM a LIMIT 1) CONNECT BY PRIOR id = up") == KeyVerdict::Unknown);
  CHECK(verdict("SELECT * FROM (SELECT id, p, q FROM a LIMIT 1) UNPIVOT (v FOR n IN (p, q))") == KeyVerdict::Unknown);
}

}  // namespace
}  // namespace mergelint::analysis
