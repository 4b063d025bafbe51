#include "value/value.hpp"

#include <cmath>

#include "notation.hpp"
#include "support/catch.hpp"
#include "value/collation.hpp"
#include "value/decimal.hpp"
#include "value/function.hpp"

namespace mergelint {
namespace {

using enum Dialect;

Decimal decimal(std::string_view text) { return *parse_decimal(text); }

std::string text_of(const std::optional<Decimal>& number) { return number ? decimal_text(*number) : "too large"; }

TEST_CASE("Values are in one total order, and equal ones hash alike") {
  const auto v = [](std::string_view text) { return test::value(Postgres, text); };
  const std::vector<std::vector<Value>> ascending = {
      {Value()},
      {Value::boolean(false)},
      {v("float -inf")},
      {v("-99999999999999999999999999999999999999")},
      {v("0"), v("0.000"), v("float -0")},
      {v("0.00000000000000000000000000000000000001")},
      {v("0.1"), v("0.100000000000000000000000"), v("float 0.1")},
      {v("7"), v("7.0"), v("float 7")},
      {v("9007199254740992")},
      {v("9007199254740993"), v("9007199254740993.00000")},
      {v("float nan"), Value::floating(-std::nan(""))},
      {v("''")},
      {v("'fourteen bytes'")},
      {v("'fourteen bytes and more'"), v("'fourteen bytes and more'")},
      {v("'é'")},
      {v("date 1969-12-31")},
      {v("date 2025-03-01"), v("timestamp 2025-03-01 00:00:00"), v("timestamptz 2025-03-01 02:00+02")},
      {v("interval 1 day"), v("interval 24 hours")},
      {v("json 1"), v("json 1.0")},
      {v(R"(json {"a":1,"b":2})"), v(R"(json {"b":2,"a":1})")},
      {v("json [1]")},
      {v("json [1,null]")},
      {json_null()},
  };
  for (size_t i = 0; i < ascending.size(); ++i) {
    for (size_t j = 0; j < ascending.size(); ++j) {
      for (const Value& a : ascending[i]) {
        for (const Value& b : ascending[j]) {
          INFO(to_text(a) << " and " << to_text(b));
          CHECK((compare(a, b) < 0) == (i < j));
          CHECK((a == b) == (i == j));
          if (i == j) CHECK(hash(a) == hash(b));
        }
      }
    }
  }
}

TEST_CASE("A copy outlives its original") {
  const std::string words = "too long to be held in the value itself";
  Value copy;
  {
    const Value original = make_array({Value::text(words)});
    copy = original;
  }
  copy = copy.as_variant().elements[0];
  CHECK(copy.as_text() == words);
}

TEST_CASE("Decimals are exact up to 38 digits") {
  const Decimal largest = decimal("99999999999999999999999999999999999999");
  CHECK(text_of(add(largest, decimal("-1"))) == "99999999999999999999999999999999999998");
  CHECK(text_of(add(largest, decimal("1"))) == "too large");
  CHECK(text_of(add(largest, largest)) == "too large");
  CHECK(text_of(multiply(largest, largest)) == "too large");
  CHECK(text_of(divide(decimal("33333333333333333333333333333333333333"), largest, 30)) ==
        "0.333333333333333333333333333333");
  CHECK(text_of(divide(decimal("-2"), decimal("3"), 2)) == "-0.67");
  CHECK(text_of(divide(decimal("1.2500"), decimal("1"), 1)) == "1.3");
  CHECK(text_of(rescale(decimal("2.5"), 0, Rounding::HalfEven)) == "2");
  CHECK(text_of(rescale(decimal("-2.01"), 0, Rounding::Down)) == "-3");
  CHECK(text_of(rescale(decimal("1550"), -2)) == "1600");
  CHECK(text_of(parse_decimal("1.5e3")) == "1500");
  CHECK(text_of(parse_decimal("15e-3")) == "0.015");
  CHECK(text_of(parse_decimal("1e38")) == "too large");
  for (const std::string_view junk : {"", ".", "-", "1e", "1.2.3", "1 2", "--1"}) CHECK_FALSE(parse_decimal(junk));
}

TEST_CASE("Division undoes multiplication") {
  Entropy random(7);
  for (int i = 0; i < 2000; ++i) {
    const Decimal a{static_cast<int64_t>(random.next()) / 2, static_cast<int>(random.next() % 19)};
    const Decimal b{static_cast<int64_t>(random.next() >> (random.next() % 62 + 1)) | 1,
                    static_cast<int>(random.next() % 19)};
    REQUIRE(text_of(divide(*multiply(a, b), b, a.scale)) == decimal_text(a));
    REQUIRE(compare(decimal(decimal_text(a)), a) == 0);
  }
}

TEST_CASE("Literals are written as each engine reads them") {
  CHECK(sql_literal(Postgres, Value::text("it's a\\b")) == "'it''s a\\b'");
  CHECK(sql_literal(Snowflake, Value::text("it's a\\b")) == "'it''s a\\\\b'");
  CHECK(sql_literal(BigQuery, Value::text("it's\n")) == "'it\\'s\\n'");
  CHECK(sql_literal(SqlServer, Value::text("é")) == "N'é'");
  CHECK(sql_literal(SqlServer, Value::boolean(true)) == "1");
  CHECK(sql_literal(SqlServer, Value::date(0)) == "CAST('1970-01-01' AS DATE)");
  CHECK(sql_literal(BigQuery, Value::timestamp(0)) == "DATETIME '1970-01-01 00:00:00'");
  CHECK(sql_literal(BigQuery, Value::decimal({15, 1})) == "NUMERIC '1.5'");
  CHECK(sql_literal(Postgres, Value::floating(std::nan(""))) == "CAST('NaN' AS DOUBLE PRECISION)");
  CHECK(sql_literal(Snowflake, *parse_json(R"({"a": "\""})")) == R"(PARSE_JSON('{"a":"\\""}'))");
  CHECK(sql_literal(Postgres, make_array({Value::integer(1), Value()})) == "ARRAY[1, NULL]");
}

TEST_CASE("Collations decide which texts are equal") {
  const auto equal = [](Dialect dialect, const std::string& collation, std::string_view a, std::string_view b) {
    const TextComparison rule = text_comparison(dialect, {.kind = TypeKind::Text, .collation = collation});
    return comparison_key(Value::text(a), rule) == comparison_key(Value::text(b), rule);
  };
  CHECK_FALSE(equal(Snowflake, "", "a", "A"));
  CHECK(equal(Snowflake, "en-ci-trim", " Éa", "éA "));
  CHECK(equal(SqlServer, "", "a", "A "));
  CHECK_FALSE(equal(SqlServer, "Latin1_General_CS_AS", "a", "A"));
  CHECK(equal(Redshift, "", "a", "a "));
  CHECK_THROWS_AS(equal(Snowflake, "fr-ai", "e", "é"), SqlError);
}

TEST_CASE("FLATTEN lists members and elements with their paths") {
  const auto rows = [](const FlattenOptions& options) {
    std::string text;
    for (const FlattenedRow& row : flatten(*parse_json(R"({"k":[7,{"x y":null}],"e":[]})"), options)) {
      for (const Value& cell : {row.key, row.path, row.index, row.value}) text.append(to_text(cell)).append(" ");
      text += "/ ";
    }
    return text;
  };
  CHECK(rows({.path = "k"}) == R"(NULL k[0] 0 7 / NULL k[1] 1 {"x y":null} / )");
  CHECK(rows({.path = "k", .recursive = true}).ends_with("x y k[1]['x y'] NULL null / "));
  CHECK(rows({.path = "e"}).empty());
  CHECK(rows({.objects = false}).empty());
}

TEST_CASE("JSON keeps its digits and bounds its depth") {
  CHECK(to_json(*parse_json("[0.10, 123456789012345678901234567890, \"\\u00e9\\n\"]")) ==
        "[0.10,123456789012345678901234567890,\"é\\n\"]");
  CHECK_FALSE(parse_json("{\"a\":1} x"));
  CHECK_THROWS_AS(parse_json(std::string(1000, '[')), SqlError);
}

}  // namespace
}  // namespace mergelint
