#include "verify/witness/search.hpp"

#include "support/catch.hpp"
#include "verify/support.hpp"
#include "verify/witness/example_sql.hpp"

namespace mergelint::verify {
namespace {

using Status = Search::Status;

std::string merge_from(const std::string& source) {
  return "MERGE INTO shelf t USING " + source +
         " s ON t.sku = s.sku WHEN MATCHED THEN UPDATE SET qty = s.qty "
         "WHEN NOT MATCHED THEN INSERT (sku, qty) VALUES (s.sku, s.qty)";
}

size_t row_count(const Example& example) {
  size_t rows = 0;
  for (const Example::Table& table : example.tables) rows += table.rows.size();
  return rows;
}

/// Finds a duplicate match, and checks that its script fails in the same way on an empty database.
size_t rows_of_witness(const std::string& text, Dialect dialect = Dialect::Snowflake) {
  INFO(text);
  const test::Bound bound(text, dialect);
  const Search found = search(bound.merge(), multi_match_goal());
  INFO(found.reason);
  REQUIRE(found.found());
  const std::string script = script_sql(found.example, bound.merge());
  const engine::Result replayed = test::run_sql(script, dialect);
  INFO(script);
  REQUIRE(replayed.error);
  INFO(replayed.error->what());
  CHECK(replayed.error->code == ErrorCode::MultiMatch);
  return row_count(found.example);
}

Status status_of(const std::string& text, const Premises& premises = {}) {
  const test::Bound bound(text);
  Goal goal = multi_match_goal();
  goal.budget = 300;
  return search(bound.merge(), goal, premises).status;
}

TEST_CASE("A witness is as small and as plain as it can be") {
  const test::Bound bound(
      "CREATE TABLE shelf (sku INT NOT NULL, qty INT, note VARCHAR);"
      "CREATE TABLE scan (sku INT, aisle VARCHAR, qty INT);" +
      merge_from("(SELECT sku, aisle, SUM(qty) qty FROM scan GROUP BY 1, 2)"));
  const Search found = search(bound.merge(), multi_match_goal());
  REQUIRE(found.found());
  CHECK(found.example.tables[0].shown == std::vector<size_t>{0});
  CHECK(found.example.tables[1].shown == std::vector<size_t>{0, 1});
  const std::string script = script_sql(found.example, bound.merge());
  INFO(script);
  CHECK(script.find("VALUES (1, 'a', 1), (1, 'b', 1);") != std::string::npos);
}

TEST_CASE("A witness quotes the names that its engine cannot read bare") {
  const test::Bound bound(
      R"(CREATE TABLE kiln (id INT, "_HEAT" INT); CREATE TABLE probe (id INT, "_HEAT" INT);
         MERGE INTO kiln t USING probe s ON (t.id = s.id) WHEN MATCHED THEN UPDATE SET t."_HEAT" = s."_HEAT")",
      Dialect::Oracle);
  const Search found = search(bound.merge(), multi_match_goal());
  REQUIRE(found.found());
  const std::string script = script_sql(found.example, bound.merge());
  INFO(script);
  CHECK(script.find(R"(, "_HEAT" INTEGER)") != std::string::npos);
  CHECK(script.find(" _HEAT") == std::string::npos);
}

TEST_CASE("Rows get through deep sources") {
  CHECK(rows_of_witness(merge_from("(SELECT a.sku, b.qty FROM lot a JOIN bin b ON a.bin_no = b.bin_no "
                                   "JOIN site c ON c.code = b.site_code WHERE c.kind = 'dry' AND b.qty > 500 "
                                   "AND a.label LIKE 'X-%9' AND YEAR(a.packed_on) = 2019)")) == 5);
  CHECK(rows_of_witness("CREATE TABLE shelf (h VARCHAR, qty INT); MERGE INTO shelf t USING scan s "
                        "ON t.h = MD5(s.sku || '|' || s.aisle) WHEN MATCHED THEN UPDATE SET qty = s.qty") == 3);
  CHECK(rows_of_witness(merge_from("(SELECT * FROM scan WHERE seen_at > (SELECT MAX(seen_at) FROM shelf))")) == 3);
  CHECK(rows_of_witness(merge_from("(SELECT * FROM scan WHERE seen_on >= DATEADD(day, -3, CURRENT_DATE) "
                                   "AND seen_on <= CURRENT_DATE)")) == 3);
}

TEST_CASE("The JSON that a statement reads is built") {
  CHECK(rows_of_witness(merge_from("(SELECT f.value:sku::INT sku, f.value:n.units::INT qty FROM crate c, "
                                   "LATERAL FLATTEN(input => c.doc:lines) f WHERE c.doc:state::STRING = 'open')")) <=
        3);
  CHECK(rows_of_witness("CREATE TABLE crate (doc VARCHAR);" +
                        merge_from("(SELECT PARSE_JSON(doc):sku::INT sku, 1 qty FROM crate)")) == 3);
}

TEST_CASE("JSON keeps only the members that matter") {
  const test::Bound bound(merge_from("(SELECT doc:sku::INT sku, doc:n::INT + doc:spare.n::INT qty FROM crate)"));
  const Search found = search(bound.merge(), multi_match_goal());
  REQUIRE(found.found());
  CHECK(to_text(found.example.tables[1].rows[0][0]) == R"({"sku":1})");
}

TEST_CASE("Dates in text are written as the statement reads them") {
  CHECK(rows_of_witness(merge_from("(SELECT * FROM scan WHERE TO_DATE(stamp, 'DD.MM.YYYY') > '2030-01-01')")) == 3);
  CHECK(rows_of_witness(merge_from("(SELECT * FROM scan WHERE PARSE_DATE('%Y%m%d', stamp) > DATE '2030-01-01')"),
                        Dialect::BigQuery) == 3);
}

TEST_CASE("A script needs nothing but an empty database") {
  CHECK(rows_of_witness(
            "MERGE INTO ${db}.mart.shelf USING (SELECT sku, weigh(qty) qty FROM raw.scan WHERE site = :site) s "
            "ON shelf.sku = s.sku WHEN MATCHED THEN UPDATE SET qty = s.qty") == 3);
  CHECK(rows_of_witness("CREATE VIEW raw.totals AS SELECT sku, aisle, MAX(qty) qty FROM raw.scan GROUP BY 1, 2;" +
                        merge_from("raw.totals")) == 3);
  CHECK(rows_of_witness(merge_from("(SELECT $1::INT sku, $2::INT qty FROM @inbox/today)")) == 3);
  for (const Dialect dialect : {Dialect::Postgres, Dialect::Trino, Dialect::BigQuery, Dialect::SqlServer}) {
    CHECK(rows_of_witness(merge_from("depot.scan") + ";", dialect) == 3);
  }
}

TEST_CASE("A stream holds only what a history can give") {
  const std::string ddl = "CREATE TABLE scan (sku INT PRIMARY KEY, qty INT); CREATE STREAM moves ON TABLE scan;";
  CHECK(rows_of_witness(ddl + merge_from("moves")) == 3);
  CHECK(rows_of_witness(ddl + merge_from("(SELECT * FROM moves WHERE METADATA$ISUPDATE)")) == 3);
  CHECK(rows_of_witness(ddl + merge_from("(SELECT m.* FROM moves m JOIN scan USING (sku))")) == 4);
  CHECK(status_of(ddl + merge_from("(SELECT * FROM moves WHERE METADATA$ACTION = 'INSERT')")) == Status::NotFound);
}

TEST_CASE("Not found is told from not known") {
  const std::string keyed = "CREATE TABLE scan (sku INT PRIMARY KEY, qty INT);" + merge_from("scan");
  CHECK(status_of(keyed) == Status::NotFound);
  CHECK(status_of(keyed, {.unenforced_constraints = false}) == Status::Found);
  CHECK(status_of(merge_from("(SELECT sku, MAX(qty) qty FROM scan GROUP BY sku)")) == Status::NotFound);
  CHECK(status_of(merge_from("(SELECT * FROM scan WHERE MD5(aisle) = 'feed')")) == Status::Unknown);
  CHECK(status_of(merge_from("(SELECT sku, qty FROM scan PIVOT (SUM(n) FOR k IN ('qty')))")) == Status::Unknown);
  // Two keys meet only if the function maps them to one value.
  CHECK(status_of(merge_from("(SELECT recode(sku) sku, MAX(qty) qty FROM scan GROUP BY scan.sku)")) == Status::Unknown);
}

TEST_CASE("Copies that are all inserted are found") {
  const test::Bound bound(
      "MERGE INTO shelf t USING scan s ON t.sku = s.sku WHEN NOT MATCHED THEN INSERT (sku) VALUES (s.sku)");
  const Goal goal = duplicate_insert_goal(std::get<plan::Merge>(bound.merge().node));
  const Search found = search(bound.merge(), goal);
  REQUIRE(found.found());
  CHECK(found.first.result.inserted == 2);
  CHECK(found.second.result.inserted == 0);
  CHECK(holds_on(bound.merge(), goal, found.example));

  const test::Bound mended(
      "MERGE INTO shelf t USING (SELECT DISTINCT sku FROM scan) s ON t.sku = s.sku "
      "WHEN NOT MATCHED THEN INSERT (sku) VALUES (s.sku)");
  CHECK_FALSE(
      holds_on(mended.merge(), duplicate_insert_goal(std::get<plan::Merge>(mended.merge().node)), found.example));
}

}  // namespace
}  // namespace mergelint::verify
