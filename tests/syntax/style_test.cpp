#include "syntax/print/style.hpp"

#include "support/catch.hpp"
#include "support/sql.hpp"
#include "syntax/parse/parser.hpp"
#include "syntax/print/build.hpp"
#include "text/edit.hpp"
#include "text/fragment.hpp"

namespace mergelint::syntax {
namespace {

/// The text of a whole file after the replacements.
std::string replaced_text(Span sql, const std::vector<Replacement>& replacements) {
  return apply_edits(*sql.fragment->file(), file_edits(replacements).value());
}

/// The ON clause after a conjunct is added to it.
std::string with_conjunct(const std::string& on, std::string_view condition = "c = 3") {
  const std::string head = "MERGE INTO t USING s ON ";
  const std::string tail = "\nWHEN MATCHED THEN DELETE";
  const Span sql = test::sql(head + on + tail);
  const auto statement = parse_statement(sql, Dialect::Snowflake);
  const std::string text =
      replaced_text(sql, add_on_conjunct(*statement->as<ast::Merge>(),
                                         *parse_expression(test::sql(std::string(condition)), Dialect::Snowflake),
                                         Dialect::Snowflake));
  return text.substr(head.size(), text.size() - head.size() - tail.size());
}

std::string with_guard(const std::string& clause, Dialect dialect) {
  const std::string head = "merge into t using s on (a = 1) ";
  const Span sql = test::sql(head + clause);
  const auto statement = parse_statement(sql, dialect);
  const ast::Merge& merge = *statement->as<ast::Merge>();
  return replaced_text(sql,
                       add_guard(merge, merge.clauses[0], *build::is_null(build::verbatim("s.END"), true), dialect))
      .substr(head.size());
}

std::string with_item(const std::string& query) {
  const Span sql = test::sql(query);
  const auto statement = parse_statement(sql, Dialect::Snowflake);
  const auto& select = std::get<ast::Select>((*statement->as<ast::QueryPtr>())->body);
  return replaced_text(sql, add_select_item(select, *build::column(build::name("c")), Dialect::Snowflake));
}

TEST_CASE("a conjunct follows the layout of those before it") {
  CHECK(with_conjunct("a = 1") == "a = 1 AND c = 3");
  CHECK(with_conjunct("a = 1 -- key") == "a = 1 AND c = 3 -- key");
  CHECK(with_conjunct("a = 1\n\tand  b BETWEEN 1 AND 2 -- b") == "a = 1\n\tand  b BETWEEN 1 AND 2 -- b\n\tand  c = 3");
  CHECK(with_conjunct("a = 1 AND\n  b = 2 -- b") == "a = 1 AND\n  b = 2 AND -- b\n  c = 3");
  CHECK(with_conjunct("(a = 1\n AND b = 2)") == "(a = 1\n AND b = 2\n AND c = 3)");
  CHECK(with_conjunct("(a = 1) AND (b = 2)") == "(a = 1) AND (b = 2) AND c = 3");
}

TEST_CASE("an OR on either side is bracketed") {
  CHECK(with_conjunct("a = 1 OR b = 2") == "(a = 1 OR b = 2) AND c = 3");
  CHECK(with_conjunct("(a = 1 OR b = 2)") == "((a = 1 OR b = 2) AND c = 3)");
  CHECK(with_conjunct("{{ keys }}") == "({{ keys }}) AND c = 3");
  CHECK(with_conjunct("a = 1", "b OR c") == "a = 1 AND (b OR c)");
}

TEST_CASE("a guard is added or extended in the statement's case") {
  CHECK(with_guard("when matched then delete", Dialect::Trino) == "when matched and s.END is not null then delete");
  CHECK(with_guard("when matched and a or b then delete", Dialect::Trino) ==
        "when matched and (a or b) and s.END is not null then delete");
  CHECK(with_guard("when matched then update set a = 1 delete where b = 1", Dialect::Oracle) ==
        "when matched then update set a = 1 where s.END is not null delete where b = 1");
}

TEST_CASE("a select item follows the list's commas") {
  CHECK(with_item("SELECT a, b FROM t") == "SELECT a, b, c FROM t");
  CHECK(with_item("SELECT\n  a,\n  b -- b\nFROM t") == "SELECT\n  a,\n  b, -- b\n  c\nFROM t");
  CHECK(with_item("SELECT a\n     , b\nFROM t") == "SELECT a\n     , b\n     , c\nFROM t");
}

TEST_CASE("a name is quoted only where it must be") {
  CHECK(spell_name("Day", "day", Dialect::Snowflake) == "Day");
  CHECK(spell_name("order", "order", Dialect::Snowflake) == "\"ORDER\"");
  CHECK(spell_name("a\"b", "\"a\"b", Dialect::Postgres) == "\"a\"\"b\"");
  CHECK(spell_name("a] b", "a] b", Dialect::SqlServer) == "[a]] b]");
  CHECK(spell_name_like("DAY", "day", test::sql("t.\"DAY\" = 1"), "id", Dialect::Snowflake) == "\"DAY\"");
  CHECK(spell_name_like("DAY", "day", test::sql("t.id = 1"), "id", Dialect::Snowflake) == "day");
}

}  // namespace
}  // namespace mergelint::syntax
