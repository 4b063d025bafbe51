#include <algorithm>

#include "plan/walk.hpp"
#include "script/project.hpp"
#include "support/catch.hpp"

namespace mergelint::test {
namespace {

using plan::Problem;

const catalog::Table& table(const plan::Statement& statement, const std::string& id) {
  const auto found = std::ranges::find(statement.tables, id, &catalog::Table::id);
  REQUIRE(found != statement.tables.end());
  return **found;
}

std::string first_problem(const std::string& text, Problem::Kind kind, Dialect dialect = Dialect::Snowflake) {
  const Project project("CREATE TABLE yard (id INT, bay INT); CREATE TABLE crane (id INT, load INT);" + text, dialect);
  const plan::Statement statement = project.bind();
  const auto found = std::ranges::find(statement.problems, kind, &Problem::kind);
  return found == statement.problems.end() ? "" : found->message;
}

TEST_CASE("a name reaches through stars to the table without DDL that has it") {
  const Project project(
      "MERGE INTO yard t USING (WITH c AS (SELECT * FROM crane) SELECT * EXCLUDE junk FROM c) s ON t.id = s.id "
      "WHEN MATCHED THEN UPDATE SET bay = s.place");
  const plan::Statement statement = project.bind();
  CHECK(column_list(table(statement, "crane")) == "junk id place *");
  CHECK(column_list(table(statement, "yard")) == "id bay *");
  CHECK(statement.problems.empty());
  CHECK_FALSE(statement.has_guesses);
}

TEST_CASE("a bare name is guessed only where nothing settles its side") {
  const auto guesses = [](const std::string& rest) {
    return Project("MERGE INTO yard USING crane ON yard_id = crane_id " + rest).bind().has_guesses;
  };
  CHECK(guesses("WHEN MATCHED THEN DELETE"));
  CHECK_FALSE(guesses("WHEN NOT MATCHED THEN INSERT (yard_id) VALUES (crane_id)"));
}

TEST_CASE("types are guessed from use, and never taken as known") {
  const Project project(
      "MERGE INTO yard t USING (SELECT a, SUM(b) AS b FROM crane WHERE c > DATE '2025-01-01' AND d:x = 1 GROUP BY a) s "
      "ON t.a = s.a AND t.a = 'north' WHEN MATCHED THEN UPDATE SET heft = s.b");
  const plan::Statement statement = project.bind();
  std::string kinds;
  for (const catalog::Column& column : table(statement, "crane").columns) {
    CHECK_FALSE(column.type_known);
    if (column.key != "*") kinds.append(column.key).append(":").append(kind_name(column.type.kind)).append(" ");
  }
  CHECK(kinds == "a:text b:integer c:date d:variant ");
  CHECK(table(statement, "yard").columns.at(1).type.kind == TypeKind::Integer);
}

TEST_CASE("a procedure's variable is no column") {
  const Project project(
      "CREATE PROCEDURE p(wanted INT) LANGUAGE plpgsql AS $$ BEGIN "
      "MERGE INTO yard t USING (SELECT id FROM crane WHERE id = wanted) s ON t.id = s.id WHEN MATCHED THEN DELETE; END "
      "$$",
      Dialect::Postgres);
  const plan::Statement statement = project.bind();
  CHECK(column_list(table(statement, "crane")) == "id *");
  CHECK(statement.parameter_mentions.at(0).name == "wanted");
}

TEST_CASE("mistakes are problems with a cause") {
  const auto invalid = [](const std::string& clause) {
    return first_problem("MERGE INTO yard t USING crane s ON t.id = s.id " + clause, Problem::Kind::Invalid);
  };
  CHECK(invalid("WHEN MATCHED THEN UPDATE SET bay = s.load").empty());
  CHECK(invalid("WHEN MATCHED THEN UPDATE SET bay = s.weight") == "crane has no column weight");
  CHECK(invalid("WHEN MATCHED THEN UPDATE SET bay = 1, bay = 2") == "bay is given a value twice");
  CHECK(invalid("WHEN MATCHED AND id > 1 THEN DELETE") == "id is ambiguous: several tables have it");
  CHECK(invalid("WHEN MATCHED AND crane.id > 1 THEN DELETE") == "no table here is named crane");
  CHECK(invalid("WHEN NOT MATCHED THEN INSERT VALUES (id)") == "1 values are given for the 2 columns of yard");
  CHECK(invalid("WHEN NOT MATCHED THEN INSERT VALUES (id, t.bay)") ==
        "bay cannot be read here: a NOT MATCHED clause has no target row");
}

TEST_CASE("a star pairs columns by name or by position, as the engine does") {
  const auto source_of_first = [](Dialect dialect) {
    const Project project(
        "CREATE TABLE yard (a INT, b INT); CREATE TABLE crane (b INT, a INT);"
        "MERGE INTO yard t USING crane s ON t.a = s.a WHEN NOT MATCHED THEN INSERT *",
        dialect);
    const plan::Statement statement = project.bind();
    return statement.columns[statement.as<plan::Merge>()->clauses[0].assignments.at(0).value->as<plan::ColumnRef>()->id]
        .key;
  };
  CHECK(source_of_first(Dialect::Databricks) == "a");
  CHECK(source_of_first(Dialect::DuckDb) == "b");
}

TEST_CASE("what has no model is said to have none") {
  const auto unmodelled = [](const std::string& query) { return first_problem(query, Problem::Kind::Unmodelled); };
  CHECK(unmodelled("SELECT * FROM TABLE(split_to_table('a', ','))") ==
        "the table function split_to_table is not modelled");
  CHECK(unmodelled("SELECT *, 1 FROM quay GROUP BY 2") ==
        "a position among columns that are not known is not modelled");
  CHECK(unmodelled("SELECT * FROM yard GROUP BY 1, 2").empty());
  CHECK(first_problem("SELECT id, hooks_of(id) FROM crane", Problem::Kind::Unmodelled, Dialect::Postgres) ==
        "a function that may return several rows is not modelled");
}

TEST_CASE("a join is lateral only where its right side reads its left") {
  const auto is_lateral = [](const std::string& right) {
    bool lateral = false;
    const Project project("SELECT 1 FROM yard y, " + right);
    plan::walk(project.bind(), {.rel = [&](const plan::Rel& rel) {
                 if (const auto* join = rel.as<plan::Join>()) lateral = join->steps.front().lateral;
               }});
    return lateral;
  };
  CHECK(is_lateral("LATERAL (SELECT c.id FROM crane c WHERE c.id = y.id)"));
  CHECK_FALSE(is_lateral("(SELECT (SELECT MAX(h.id) FROM hook h WHERE h.id = c.id) FROM crane c)"));
}

TEST_CASE("a CTE that is read twice is bound once") {
  std::string text = "WITH c0 AS (SELECT id FROM crane)";
  for (int i = 1; i <= 40; ++i) {
    const std::string last = "c" + std::to_string(i - 1);
    text.append(", c").append(std::to_string(i)).append(" AS (SELECT a.id FROM ").append(last);
    text.append(" a JOIN ").append(last).append(" b ON a.id = b.id)");
  }
  const Project project(text + " SELECT * FROM c40");
  int scans = 0;
  plan::walk(project.bind(), {.rel = [&](const plan::Rel& rel) { scans += rel.as<plan::Scan>() != nullptr ? 1 : 0; }});
  CHECK(scans == 1);
}

TEST_CASE("views in a circle end in a problem") {
  const Project project("CREATE VIEW a AS SELECT * FROM b; CREATE VIEW b AS SELECT * FROM a; SELECT id FROM a");
  CHECK(project.bind().problems.at(0).message == "the view a is defined in terms of itself");
}

}  // namespace
}  // namespace mergelint::test
