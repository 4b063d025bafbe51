#include <fmt/format.h>

#include <algorithm>

#include "support/catch.hpp"
#include "verify/support.hpp"

namespace mergelint::verify {
namespace {

constexpr const char* tables =
    "CREATE TABLE shelf (sku INT NOT NULL, day DATE, qty INT, price NUMBER(9, 2), note VARCHAR);"
    "CREATE TABLE scan (sku INT NOT NULL PRIMARY KEY, day DATE, qty INT, price NUMBER(9, 2), note VARCHAR);"
    "CREATE TABLE tick (sku INT, seen TIMESTAMP, qty INT);";

struct Upsert {
  std::string source = "scan";
  std::string on = "TRUE";
  std::string guard = "TRUE";
  std::string set = "qty = s.qty";

  std::string sql() const {
    return fmt::format(
        "MERGE INTO shelf t USING {} s ON t.sku = s.sku AND {} WHEN MATCHED AND {} THEN UPDATE SET {} "
        "WHEN NOT MATCHED THEN INSERT (sku, qty) VALUES (s.sku, s.qty)",
        source, on, guard, set);
  }
};

Comparison compared(const Upsert& before, const Upsert& after, size_t budget = 600, const std::string& more_ddl = "") {
  return test::compare_sql(more_ddl + tables, before.sql(), after.sql(), Dialect::Snowflake, {.budget = budget});
}

void expect(Verdict verdict, const Upsert& before, const Upsert& after) {
  const Comparison found = compared(before, after, verdict == Verdict::Different ? 4000 : 300);
  INFO(before.sql() << "\n" << after.sql() << "\n" << found.reason);
  CHECK(found.verdict == verdict);
}

TEST_CASE("Refactorings are the same") {
  expect(Verdict::Same, {}, {});
  expect(Verdict::Same, {.guard = "t.qty IS DISTINCT FROM s.qty"}, {});
  expect(Verdict::Same, {.guard = "s.qty > 5"}, {.guard = "NOT (s.qty <= 5)"});
  expect(Verdict::Same, {.source = "(SELECT * FROM scan WHERE day = DATE '2024-03-01')", .on = "t.day = s.day"},
         {.source = "(SELECT * FROM scan WHERE day = DATE '2024-03-01')",
          .on = "t.day = s.day AND t.day = DATE '2024-03-01'"});
}

TEST_CASE("Small changes are told apart") {
  expect(Verdict::Different, {}, {.on = "t.day = s.day"});
  expect(Verdict::Different, {.guard = "t.qty <> s.qty"}, {});
  expect(Verdict::Different, {.guard = "s.qty > 7000"}, {.guard = "s.qty >= 7000"});
  expect(Verdict::Different, {.guard = "s.price >= 10"}, {.guard = "s.price > 9"});
  expect(Verdict::Different, {.guard = "s.qty * 3 + t.qty < 901"}, {.guard = "s.qty * 3 + t.qty < 902"});
  expect(Verdict::Different, {.guard = "LENGTH(s.note) < 70"}, {});
  expect(Verdict::Different, {.set = "note = LEFT(s.note, 900)"}, {.set = "note = s.note"});
  expect(Verdict::Different, {.set = "note = REPLACE(s.note, 'kg', '')"}, {.set = "note = s.note"});
  expect(Verdict::Different, {.set = "qty = s.qty::FLOAT"}, {});
  expect(Verdict::Different, {.set = "note = SPLIT_PART(s.note, '/', 3)"},
         {.set = "note = SPLIT_PART(s.note, '/', 4)"});
  expect(Verdict::Different, {.guard = "s.note IN ('n', 'e', 's', 'w')"}, {.guard = "s.note IN ('n', 'e', 'w')"});
  expect(Verdict::Different,
         {.source = "(SELECT * FROM tick QUALIFY ROW_NUMBER() OVER (PARTITION BY sku ORDER BY seen) = 1)"},
         {.source = "(SELECT * FROM tick QUALIFY RANK() OVER (PARTITION BY sku ORDER BY seen) = 1)"});
  expect(Verdict::Different, {.source = "(SELECT sku, MAX(qty) qty FROM tick GROUP BY sku HAVING COUNT(*) <= 20)"},
         {.source = "(SELECT sku, MAX(qty) qty FROM tick GROUP BY sku)"});
}

TEST_CASE("A small budget tells changed values apart") {
  const auto differ = [](const Upsert& before, const Upsert& after) {
    INFO(before.sql() << "\n" << after.sql());
    CHECK(compared(before, after, 100).verdict == Verdict::Different);
  };
  const std::string guard = "s.price >= 5 AND s.day > t.day AND t.qty < s.qty";
  differ({.guard = guard, .set = "price = ROUND(s.price, 1)"}, {.guard = guard, .set = "price = s.price"});
  differ({.guard = guard, .set = "note = TRIM(s.note)"}, {.guard = guard, .set = "note = s.note"});
  differ({.guard = "(t.price <> s.price OR t.qty <> s.qty)", .set = "price = s.price"},
         {.guard = "(t.price <> s.price OR t.qty IS DISTINCT FROM s.qty)", .set = "price = s.price"});
}

TEST_CASE("One changed entry of a long list is met") {
  const auto listed = [](const char* form, const char* separator, int changed) {
    std::string text;
    for (int key = 1000; key < 1400; ++key) {
      text += (text.empty() ? "" : separator) + fmt::format(fmt::runtime(form), key, key == changed ? 8 : 7);
    }
    return text;
  };
  const auto from_rows = [&](int changed) {
    return Upsert{.source = "(SELECT * FROM (VALUES " + listed("({}, {})", ", ", changed) + ") v (sku, qty))"};
  };
  const auto from_unions = [&](int changed) {
    return Upsert{.source = "(" + listed("SELECT {} sku, {} qty", " UNION ALL ", changed) + ")"};
  };
  const auto from_case = [&](int changed) {
    return Upsert{.set = "qty = CASE s.qty " + listed("WHEN {} THEN {}", " ", changed) + " END"};
  };
  const auto verdict = [](const Upsert& before, const Upsert& after) {
    // Without the INSERT, only a row that the target has can show it.
    const auto updating = [](const Upsert& upsert) { return upsert.sql().substr(0, upsert.sql().find("WHEN NOT")); };
    return test::compare_sql(tables, updating(before), updating(after), Dialect::Snowflake, {.budget = 100}).verdict;
  };
  CHECK(verdict(from_rows(0), from_rows(1237)) == Verdict::Different);
  CHECK(verdict(from_unions(0), from_unions(1237)) == Verdict::Different);
  CHECK(verdict(from_case(0), from_case(1237)) == Verdict::Different);
}

TEST_CASE("Rows on which the first script succeeds are preferred") {
  const std::string source = "(SELECT sku, seen::DATE AS day, qty FROM tick)";
  const Comparison found = compared({.source = source}, {.source = source, .on = "t.day = s.day"});
  REQUIRE(found.counterexample);
  CHECK_FALSE(found.counterexample->before[0].error);
}

TEST_CASE("A runaway source gives the budget and its place as the reason") {
  const std::string source = "(SELECT MAX(SEQ8()) AS sku, 1 AS qty FROM TABLE(GENERATOR(ROWCOUNT => 9000000000)))";
  const Comparison found = compared({.source = source}, {.source = source, .guard = "t.qty > 0"});
  CHECK(found.verdict == Verdict::Unknown);
  CHECK(found.reason.starts_with("the statement takes more than"));
  CHECK(found.reason_span.text().find("GENERATOR") < 8);
}

TEST_CASE("What small cases cannot reach is never called the same") {
  expect(Verdict::Unknown, {.source = "(SELECT sku, MAX(qty) qty FROM tick GROUP BY sku HAVING COUNT(*) < 5000)"},
         {.source = "(SELECT sku, MAX(qty) qty FROM tick GROUP BY sku)"});
  expect(Verdict::Unknown, {.source = "(SELECT * FROM scan ORDER BY sku LIMIT 5000)"}, {});
  expect(Verdict::Unknown, {.set = "qty = IFF(MD5(s.note) = 'feed', 0, s.qty)"}, {});
  expect(Verdict::Unknown, {.guard = "MD5(s.note) = 'feed'"}, {.guard = "MD5(s.note) = 'feed'"});
  expect(Verdict::Unknown,
         {.source = "(SELECT sku, qty FROM scan UNION ALL SELECT sku, 1 FROM scan WHERE MD5(note) = 'f')"},
         {.source = "(SELECT sku, qty FROM scan UNION ALL SELECT sku, 2 FROM scan WHERE MD5(note) = 'f')"});
  expect(Verdict::Unknown, {.set = "note = REGEXP_REPLACE(s.note, '[0-9]{4}-x', '')"}, {.set = "note = s.note"});
  expect(Verdict::Unknown, {.set = "qty = IFF(DAY(CURRENT_DATE) = 9, 0, s.qty)"}, {});
  expect(Verdict::Unknown, {.set = "qty = 1 / 0"}, {.set = "qty = 2 / 0"});
  expect(Verdict::Unknown, {.set = "qty = COALESCE(weigh(s.qty), 0)"}, {.set = "qty = weigh(s.qty)"});
}

TEST_CASE("A declaration is honoured and listed") {
  const Comparison found = compared({}, {.on = "t.day = s.day"}, 300, "-- mergelint: immutable shelf(day)\n");
  CHECK(found.verdict == Verdict::Same);
  CHECK(std::ranges::count(found.assumes, "shelf.day is immutable, as declared") == 1);
}

TEST_CASE("An immutable date is no help against a source that carries a timestamp") {
  const std::string merge =
      "MERGE INTO shelf t USING tick s ON t.sku = s.sku {} WHEN MATCHED THEN UPDATE SET qty = s.qty "
      "WHEN NOT MATCHED THEN INSERT (sku, day) VALUES (s.sku, s.seen)";
  const auto verdict = [&](const char* condition) {
    return test::compare_sql(tables, fmt::format(fmt::runtime(merge), ""), fmt::format(fmt::runtime(merge), condition),
                             Dialect::Snowflake, {.premises = {.immutable = {"day"}}, .budget = 400})
        .verdict;
  };
  CHECK(verdict("AND t.day = s.seen") == Verdict::Different);
  CHECK(verdict("AND t.day = s.seen::DATE") == Verdict::Same);
}

TEST_CASE("A declaration also covers a column that only the new source passes on") {
  const Comparison found = compared({.source = "(SELECT sku, qty FROM scan)"},
                                    {.source = "(SELECT sku, qty, day FROM scan)", .on = "t.day = s.day"}, 300,
                                    "-- mergelint: immutable shelf(day)\n");
  CHECK(found.verdict == Verdict::Same);
}

TEST_CASE("A difference that other tests hide is brought out") {
  expect(Verdict::Different, {.guard = "COALESCE(t.qty, 0) < s.qty AND (t.price <> s.price OR t.qty <> s.qty)"},
         {.guard = "COALESCE(t.qty, 0) < s.qty AND (t.price IS DISTINCT FROM s.price OR t.qty <> s.qty)"});
}

TEST_CASE("What agrees only today is different") {
  const Comparison found =
      compared({.guard = "s.day >= CURRENT_DATE - 31"}, {.guard = "s.day >= DATEADD(month, -1, CURRENT_DATE)"}, 400);
  REQUIRE(found.verdict == Verdict::Different);
  CHECK(found.counterexample->example.clock);
}

TEST_CASE("A tie-breaker only narrows the outcomes") {
  const Comparison found =
      compared({.source = "(SELECT * FROM tick QUALIFY ROW_NUMBER() OVER (PARTITION BY sku ORDER BY seen) = 1)"},
               {.source = "(SELECT * FROM tick QUALIFY ROW_NUMBER() OVER (PARTITION BY sku ORDER BY seen, qty) = 1)"});
  REQUIRE(found.verdict == Verdict::Different);
  CHECK(found.inclusion == Inclusion::Narrows);
  CHECK(found.counterexample->before.size() == 2);
  CHECK(found.counterexample->after.size() == 1);
}

TEST_CASE("A MERGE is compared with several statements") {
  const std::string insert = "INSERT INTO shelf (sku, qty) SELECT sku, qty FROM scan s ";
  const auto verdict = [&](const std::string& after) {
    return test::compare_sql(tables, Upsert{}.sql(), after, Dialect::Snowflake, {.budget = 400}).verdict;
  };
  CHECK(verdict("UPDATE shelf t SET qty = s.qty FROM scan s WHERE t.sku = s.sku;" + insert +
                "WHERE NOT EXISTS (SELECT 1 FROM shelf t WHERE t.sku = s.sku)") == Verdict::Same);
  CHECK(verdict("DELETE FROM shelf WHERE sku IN (SELECT sku FROM scan);" + insert) == Verdict::Different);
}

TEST_CASE("Checks hold in every case") {
  const auto verdict = [](const std::string& check) {
    return test::compare_sql(
               "CREATE TABLE shelf (sku INT, qty INT); CREATE TABLE scan (sku INT, qty INT NOT NULL" + check + ");",
               Upsert{.guard = "s.qty > 50"}.sql(), Upsert{}.sql(), Dialect::Postgres, {.budget = 300})
        .verdict;
  };
  CHECK(verdict("") == Verdict::Different);
  CHECK(verdict(" CHECK (qty >= 100)") == Verdict::Same);
}

TEST_CASE("The order in which fresh values are drawn does not count") {
  const std::string insert =
      "MERGE INTO tag t USING ({}) s ON t.sku = s.sku WHEN NOT MATCHED THEN INSERT (sku, id) VALUES (s.sku, "
      "UUID_STRING())";
  CHECK(test::compare_sql(tables, fmt::format(fmt::runtime(insert), "SELECT sku FROM scan ORDER BY sku"),
                          fmt::format(fmt::runtime(insert), "SELECT sku FROM scan ORDER BY sku DESC"),
                          Dialect::Snowflake, {.budget = 200})
            .verdict == Verdict::Same);
}

}  // namespace
}  // namespace mergelint::verify
