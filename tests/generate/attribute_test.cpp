#include "generate/attribute.hpp"

#include "generate/events.hpp"
#include "support/catch.hpp"
#include "text/error.hpp"

namespace mergelint::generate {
namespace {

Fit fit(std::string_view path, std::string_view column) { return fit_of(parse_attribute(path), column); }

std::string type_of_samples(const std::string& lines) {
  const Events events({SourceFile::from_bytes("events.jsonl", lines)}, "payload");
  return type_sql(Dialect::Postgres, type_for(events.find(parse_attribute("a")).value(), Dialect::Postgres));
}

}  // namespace

TEST_CASE("A path is written as it is read") {
  for (const char* path : {"a", "a.b", "a[0].b", "a[].b[]", "a[].b[#]", "\"a.b\".c", "[].a", "$"}) {
    CHECK(parse_attribute(path).text() == path);
  }
  CHECK(parse_attribute("$.a[*].b").text() == "a[].b");
  for (const char* path : {"", "a.", "a..b", "a[", "a[x]", "a[#].b", "\"a", "a[-1]"}) {
    CHECK_THROWS_AS(parse_attribute(path), InputError);
  }
}

TEST_CASE("An attribute holds its parts, and the elements of its arrays") {
  CHECK(parse_attribute("a").holds(parse_attribute("a.b[].c")));
  CHECK(parse_attribute("a[].b").holds(parse_attribute("a[].b.c")));
  CHECK(!parse_attribute("a.b").holds(parse_attribute("a")));
  CHECK(!parse_attribute("a[#]").holds(parse_attribute("a[].b")));
}

TEST_CASE("A column's name fits an attribute whatever its case and punctuation") {
  CHECK(fit("order_id", "order_id") == Fit::Exact);
  CHECK(fit("orderId", "ORDER_ID") == Fit::Whole);
  CHECK(fit("order.id", "order_id") == Fit::Whole);
  CHECK(fit("entries[].sku", "entry_sku") == Fit::Whole);
  CHECK(fit("after.order.id", "order_id") == Fit::Ending);
  CHECK(fit("tags[]", "tag") == Fit::Whole);
  CHECK(fit("tags[]", "tags") == Fit::None);
  CHECK(fit("paid", "id") == Fit::None);
  CHECK(column_name_for(parse_attribute("lineItems[].\"Unit Price\"")) == "line_item_unit_price");
}

TEST_CASE("Sample events give the type that holds all their values") {
  CHECK(type_of_samples(R"({"a": 1} {"a": null})") == "BIGINT");
  CHECK(type_of_samples(R"({"a": 1.5} {"a": 2})") == "NUMERIC");
  CHECK(type_of_samples(R"({"a": "007"})") == "VARCHAR");
  CHECK(type_of_samples(R"({"a": 1} {"a": "x"})") == "VARCHAR");
  CHECK(type_of_samples(R"({"a": "2025-01-02"} {"a": "2025-01-02T03:04:05"})") == "TIMESTAMP");
  CHECK(type_of_samples(R"({"a": "2025-01-02T03:04:05Z"})") == "TIMESTAMP WITH TIME ZONE");
  CHECK(type_of_samples(R"({"payload": {"a": [1]}})") == "JSONB");
}

}  // namespace mergelint::generate
