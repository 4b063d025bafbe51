#include "syntax/print/print.hpp"

#include "dialect/forms.hpp"
#include "support/catch.hpp"
#include "support/sql.hpp"
#include "syntax/parse/parser.hpp"
#include "syntax/print/build.hpp"
#include "syntax/print/names.hpp"
#include "text/error.hpp"
#include "value/functions/families.hpp"

namespace mergelint::syntax {
namespace {

std::string reprinted(const std::string& text, Dialect dialect = default_dialect, Lines lines = Lines::AsNeeded) {
  return print(*parse_statement(test::sql(text), dialect), dialect, lines);
}

ast::ExprPtr parsed_value(const std::string& text) { return parse_expression(test::sql(text), default_dialect); }

TEST_CASE("a MERGE is printed a clause to a line") {
  const std::string merge =
      "merge into t using (select * from u) s on t.k = s.k when matched and (s.a or s.b) then update set v = s.v "
      "when not matched then insert (k) values (s.k)";
  CHECK(reprinted(merge) == R"(MERGE INTO t
USING (SELECT * FROM u) AS s
ON t.k = s.k
WHEN MATCHED AND (s.a OR s.b) THEN
  UPDATE SET v = s.v
WHEN NOT MATCHED THEN
  INSERT (k)
  VALUES (s.k))");
  CHECK(reprinted("merge into t a using u b on (a.k = b.k) when matched then update set v = 1 where b.v > 0",
                  Dialect::Oracle, Lines::One) ==
        "MERGE INTO t a USING u b ON (a.k = b.k) WHEN MATCHED THEN UPDATE SET v = 1 WHERE b.v > 0");
}

TEST_CASE("a NOT inside a test is printed once") {
  CHECK(reprinted("select a not in unnest(b), a not in ({{ c }}), a is not nan", Dialect::BigQuery) ==
        "SELECT NOT (a IN UNNEST(b)), NOT (a IN ({{ c }})), NOT (a IS NAN)");
}

TEST_CASE("IGNORE NULLS after a call that is an argument belongs to the outer call") {
  const auto statement = parse_statement(test::sql("select last_value(abs(a) ignore nulls) over w"), Dialect::BigQuery);
  CHECK(print(*statement, Dialect::BigQuery) == "SELECT last_value(abs(a) IGNORE NULLS) OVER w");
  CHECK(print(*statement, Dialect::Snowflake) == "SELECT last_value(abs(a)) IGNORE NULLS OVER w");
}

TEST_CASE("a table that is named by a value keeps its TABLE(...)") {
  CHECK(reprinted("select * from table(:t), table('a.b')") == "SELECT *\nFROM table(:t)\nCROSS JOIN table('a.b')");
}

TEST_CASE("a name is quoted where the engine needs it") {
  CHECK(spell_name("_heat", "_heat", Dialect::Oracle) == "\"_HEAT\"");
  CHECK(spell_name("_heat", "_heat", Dialect::Postgres) == "_heat");
  CHECK(spell_name("Order", "order", Dialect::Postgres) == "\"order\"");
  CHECK(spell_name("Heat", "\"Heat", Dialect::Snowflake) == "\"Heat\"");
  CHECK(spell_name("a$b", "a$b", Dialect::Snowflake) == "a$b");
  CHECK(spell_name("a$b", "a$b", Dialect::Trino) == "\"a$b\"");
  CHECK(spell_name("a]b", "a]b", Dialect::SqlServer) == "[a]]b]");
}

TEST_CASE("copied text and forms get the brackets that they need") {
  const auto copied = [](const std::string& text) { return build::copy(test::sql(text), default_dialect); };
  CHECK(print(*build::all_of({copied("a  or b"), copied("(c or d)"), copied("f(' or ')")}), default_dialect) ==
        "(a  or b) AND (c or d) AND f(' or ')");
  const build::Exprs sums{parsed_value("a + b"), parsed_value("c - d")};
  const ast::ExprPtr filled = build::fill("{0} - {1} * F({1})", sums, default_dialect);
  CHECK(print(*build::infix(filled, "/", build::number(-2)), default_dialect) == "(a + b - (c - d) * F(c - d)) / (-2)");
}

TEST_CASE("every form of a call is an expression in each of its dialects") {
  std::vector<Form> forms(call_forms().begin(), call_forms().end());
  std::erase_if(forms, [](const Form& form) { return form.meaning.starts_with("format "); });
  for (const auto family : functions::families) {
    for (const Function& function : family()) std::ranges::copy(function.forms, std::back_inserter(forms));
  }
  const build::Exprs arguments(5, build::number(1));
  for (const Form& form : forms) {
    for (const Dialect dialect : all_dialects()) {
      if (dialect_set::contains(form.dialects, dialect)) CHECK_NOTHROW(build::fill(form.text, arguments, dialect));
    }
  }
}

TEST_CASE("a tree that stands for too much text is refused") {
  ast::ExprPtr sum = build::number(1);
  for (int level = 0; level < 40; ++level) sum = build::infix(sum, "+", sum);
  CHECK_THROWS_AS(print(*sum, default_dialect, Lines::One, ast::Precedence::Or, 1000), SqlError);
}

TEST_CASE("copied bytes pass through unchanged, and keep their place") {
  const Span rows = test::sql("select 'a\n b' -- why");
  const ast::Statement statement{build::select({{build::star()}}, build::derived(build::verbatim_query(rows)))};
  CHECK(print(statement, default_dialect) == "SELECT *\nFROM (\n  select 'a\n b' -- why\n)");
  const std::vector<PrintedPiece> pieces = print_pieces(statement, default_dialect, Lines::AsNeeded);
  REQUIRE(pieces.size() == 3);
  CHECK(pieces[0].text == "SELECT *\nFROM (\n  ");
  CHECK((pieces[1].copied && pieces[1].source == rows));
  CHECK(print(*build::verbatim("'\xFC\xFF'"), default_dialect) == "'\xFC\xFF'");
}

TEST_CASE("text that the tree does not hold is refused, not dropped") {
  CHECK_THROWS_AS(reprinted("DELETE FROM ONLY t", Dialect::Postgres), SqlError);
  CHECK_THROWS_AS(reprinted("SELECT * FROM t SAMPLE (1)"), SqlError);
}

}  // namespace
}  // namespace mergelint::syntax
