#include "verify/partitions/partitions.hpp"

#include <fmt/format.h>

#include "support/catch.hpp"
#include "verify/support.hpp"

namespace mergelint::verify {
namespace {

std::optional<PartitionCounts> counts(const std::string& layout, const std::string& source, const std::string& added,
                                      Dialect dialect = Dialect::Snowflake) {
  const auto merge = [&](const std::string& more) {
    return fmt::format("MERGE INTO sale t USING {} s ON t.ref = s.ref {} WHEN MATCHED THEN UPDATE SET qty = s.qty;",
                       source, more);
  };
  const test::Bound bound(fmt::format("CREATE TABLE sale (ref STRING, day DATE, shop INT, qty INT) {};"
                                      "CREATE TABLE edit (ref STRING, day DATE, shop INT, qty INT); {} {}",
                                      layout, merge(""), merge(added)),
                          dialect);
  return count_partitions(bound.statements()[0], Program::of(bound.statements()[1]));
}

TEST_CASE("A join on the layout column scans only the batch's partitions") {
  const auto found = counts("CLUSTER BY (day)", "edit", "AND t.day = s.day");
  REQUIRE(found);
  CHECK(found->basis == verify::Basis::Synthetic);
  CHECK(found->batch == "4 rows on 2 values of day");
  CHECK(found->before.total == 1000);
  CHECK(found->before.scanned == 1000);
  CHECK(found->after.scanned == 2);
  CHECK(found->after.rewritten == 2);
}

TEST_CASE("One column of a layout of two prunes less") {
  const auto found = counts("CLUSTER BY (shop, day)", "edit", "AND t.shop = s.shop");
  REQUIRE(found);
  CHECK(found->after.scanned == 100);
}

TEST_CASE("The engine decides what prunes") {
  const std::string source = "(SELECT * FROM edit WHERE day = DATE '2024-05-05')";
  CHECK(counts("PARTITION BY day", source, "AND t.day = s.day", Dialect::BigQuery).value().after.scanned == 1000);
  CHECK(counts("PARTITION BY day", source, "AND t.day = DATE '2024-05-05'", Dialect::BigQuery).value().after.scanned ==
        1);
}

TEST_CASE("Without a layout there is nothing to count") { CHECK_FALSE(counts("", "edit", "AND t.day = s.day")); }

}  // namespace
}  // namespace mergelint::verify
