#include "analysis/nullability.hpp"
#include "analysis/on_condition.hpp"
#include "bound_merge.hpp"
#include "support/catch.hpp"

namespace mergelint::analysis {
namespace {

const std::string tables =
    "CREATE TABLE bin (id INT NOT NULL, qty INT);\n"
    "CREATE TABLE tally (id INT NOT NULL, qty INT);\n"
    "CREATE TABLE rack (id INT NOT NULL, slot INT NOT NULL);\n";

std::string merge_on(const std::string& on) {
  return tables + "MERGE INTO bin t USING tally s ON " + on + " WHEN MATCHED THEN DELETE";
}

/// The source has the one column v.
std::string merge_from(const std::string& query) {
  return tables + "MERGE INTO bin t USING (" + query + ") s ON t.id = s.v WHEN MATCHED THEN DELETE";
}

Nullness::Kind nullness(const std::string& query) {
  const test::BoundMerge bound(merge_from(query));
  return Nullability(bound.lineage()).of(bound.merge().source->columns.front()).kind;
}

TEST_CASE("each conjunct of ON goes to one list") {
  const test::BoundMerge bound(merge_on("s.id = t.id AND t.qty > 0 AND s.qty > 0 AND t.qty < s.qty AND 1 = 1"));
  const OnCondition on = read_on(bound.merge(), default_dialect);
  REQUIRE(on.keys.size() == 1);
  CHECK(on.keys[0].target->span.text() == "t.id");
  CHECK_FALSE(on.keys[0].null_safe);
  CHECK(on.target_filters.size() == 1);
  CHECK(on.source_filters.size() == 1);
  CHECK(on.rest.size() == 1);
  CHECK(on.constants.size() == 1);
  CHECK_FALSE(on.never);
}

TEST_CASE("null-safe equality is read in any spelling") {
  const std::string on =
      GENERATE("t.qty IS NOT DISTINCT FROM s.qty", "EQUAL_NULL(t.qty, s.qty)", "DECODE(t.qty, s.qty, 1, 0) = 1",
               "NOT (t.qty IS DISTINCT FROM s.qty)", "(s.qty IS NULL AND t.qty IS NULL) OR t.qty = s.qty");
  INFO(on);
  const test::BoundMerge bound(merge_on(on));
  const std::vector<KeyPair> keys = read_on(bound.merge(), default_dialect).keys;
  REQUIRE(keys.size() == 1);
  CHECK(keys[0].null_safe);
}

TEST_CASE("an OR that tests one side for NULL is no key") {
  const test::BoundMerge bound(merge_on("t.qty = s.qty OR (t.qty IS NULL AND t.id IS NULL)"));
  CHECK(read_on(bound.merge(), default_dialect).keys.empty());
}

TEST_CASE("a false constant matches nothing") {
  const test::BoundMerge bound(merge_on(GENERATE("FALSE", "1 = 0", "t.id = s.id AND 1 > 2")));
  CHECK(read_on(bound.merge(), default_dialect).never);
}

TEST_CASE("nullability follows joins, filters and expressions") {
  using Kind = Nullness::Kind;
  CHECK(nullness("SELECT id AS v FROM tally") == Kind::Never);
  CHECK(nullness("SELECT qty AS v FROM tally") == Kind::Allowed);
  CHECK(nullness("SELECT qty AS v FROM elsewhere") == Kind::Unknown);
  CHECK(nullness("SELECT qty AS v FROM tally WHERE qty + 1 > 0") == Kind::Never);
  CHECK(nullness("SELECT qty AS v FROM tally WHERE qty > 0 OR id > 0") == Kind::Allowed);
  CHECK(nullness("SELECT COALESCE(qty, 0) AS v FROM tally") == Kind::Never);
  CHECK(nullness("SELECT CASE WHEN id > 0 THEN 1 END AS v FROM tally") == Kind::Written);
  CHECK(nullness("SELECT MAX(id) AS v FROM tally") == Kind::Allowed);
  CHECK(nullness("SELECT MAX(id) AS v FROM tally GROUP BY qty") == Kind::Never);
  CHECK(nullness("SELECT id AS v FROM tally GROUP BY ROLLUP (id)") == Kind::OuterJoin);
  CHECK(nullness("SELECT r.slot AS v FROM tally y LEFT JOIN rack r ON r.id = y.id") == Kind::OuterJoin);
  CHECK(nullness("SELECT r.slot AS v FROM tally y LEFT JOIN rack r ON r.id = y.id WHERE r.id > 0") == Kind::Never);
  CHECK(nullness("SELECT y.qty AS v FROM tally y LEFT JOIN rack r ON r.id = y.qty") == Kind::Allowed);
  CHECK(nullness("SELECT id AS v FROM tally UNION ALL SELECT NULL") == Kind::Written);
}

TEST_CASE("a column is traced to each table and constant that it copies") {
  const test::BoundMerge bound(
      merge_from("WITH c AS (SELECT r.slot FROM tally y LEFT JOIN rack r ON r.id = y.id) "
                 "SELECT slot AS v FROM c UNION ALL SELECT 7 UNION ALL SELECT qty + 1 FROM tally"));
  const std::vector<Origin>& origins = bound.lineage().origins(bound.merge().source->columns.front());
  REQUIRE(origins.size() == 3);
  REQUIRE(origins[0].kind == Origin::Kind::Column);
  CHECK(origins[0].table->columns[origins[0].position].name == "slot");
  CHECK(origins[0].null_extended);
  CHECK(origins[1].kind == Origin::Kind::Constant);
  CHECK(origins[2].kind == Origin::Kind::Computed);
}

}  // namespace
}  // namespace mergelint::analysis
