#include "syntax/parse/parser.hpp"

#include "support/catch.hpp"
#include "support/sql.hpp"
#include "syntax/limits.hpp"
#include "text/error.hpp"
#include "tree_text.hpp"

namespace mergelint::syntax {
namespace {

/// Each case is a line of SQL, then its tree on an indented line. `[dialect]` holds for the cases after it.
template <class Describe>
void check_cases(const std::string& name, Describe describe) {
  const auto file = SourceFile::read("tests/syntax/trees/" + name);
  Dialect dialect = default_dialect;
  REQUIRE(file->line_count() > 1);
  for (int number = 1; number <= file->line_count(); ++number) {
    const std::string line(file->line(number));
    if (line.empty() || line.front() == '#') continue;
    if (line.front() == '[') {
      dialect = find_dialect(line.substr(1, line.size() - 2)).value();
      continue;
    }
    INFO(name << ':' << number << ": " << line);
    CHECK("  " + describe(line, dialect) == file->line(++number));
  }
}

/// The column that the error points at, and its message.
std::string error_of(const std::string& text, Dialect dialect) {
  try {
    return test::statement_tree(text, dialect);
  } catch (const SqlError& error) {
    return std::to_string(error.span.place().column).append(": ").append(error.what());
  }
}

std::string repeat(const std::string& text, size_t times) {
  std::string result;
  for (size_t count = 0; count < times; ++count) result += text;
  return result;
}

bool is_past_a_limit(const std::string& text) {
  try {
    parse_statement(test::sql(text), default_dialect);
  } catch (const SqlError& error) {
    if (error.code != ErrorCode::Limit) throw;
    return true;
  }
  return false;
}

size_t depth_of(const ast::Expr& expr) {
  size_t depth = 0;
  if (const auto* operation = expr.as<ast::Operation>()) {
    for (const ast::ExprPtr& operand : operation->operands) depth = std::max(depth, depth_of(*operand));
  }
  return depth + 1;
}

TEST_CASE("expressions have the right tree") { check_cases("expressions.txt", test::expression_tree); }
TEST_CASE("queries have the right tree") { check_cases("queries.txt", test::statement_tree); }
TEST_CASE("statements that write rows have the right tree") { check_cases("writes.txt", test::statement_tree); }
TEST_CASE("definitions have the right tree") { check_cases("definitions.txt", test::statement_tree); }
TEST_CASE("errors give the place and the cause") { check_cases("errors.txt", error_of); }

TEST_CASE("spans cover what an edit must replace") {
  const auto statement = parse_statement(
      test::sql("merge into db.t AS x using (select 1) s on (a = b) and c /* why */ when not matched by source and d "
                "then update set v = -1 + 2 -- done"),
      default_dialect);
  const ast::Merge& merge = *statement->as<ast::Merge>();
  CHECK(merge.keyword.text() == "merge");
  CHECK(merge.target.span.text() == "db.t");
  CHECK(merge.source.span.text() == "(select 1)");
  CHECK(merge.on_keyword.text() == "on");
  CHECK(merge.on->span.text() == "(a = b) and c");
  CHECK(merge.on->as<ast::Logical>()->operands.front()->span.text() == "(a = b)");
  CHECK(merge.clauses.front().head.text() == "when not matched by source");
  CHECK(merge.clauses.front().assignments.front().span.text() == "v = -1 + 2");
  CHECK(statement->span.end == merge.clauses.front().span.end);
}

TEST_CASE("each ? is a parameter of its own") {
  const auto expr = parse_expression(test::sql("? = ?"), default_dialect);
  const auto& compare = *expr->as<ast::Compare>();
  CHECK(compare.left->as<ast::Parameter>()->name != compare.right->as<ast::Parameter>()->name);
}

TEST_CASE("long chains stay shallow") {
  const auto parse = [](const std::string& link) {
    return parse_expression(test::sql("a" + repeat(link, 3000)), default_dialect);
  };
  CHECK(parse(" OR a")->as<ast::Logical>()->operands.size() == 3001);
  CHECK(depth_of(*parse(" || a")) == 13);
  CHECK(depth_of(*parse(" - a")) == 2);
  const auto unions = parse_statement(test::sql("SELECT 1" + repeat(" UNION SELECT 1", 1000)), default_dialect);
  CHECK(std::get<ast::SetOperation>((*unions->as<ast::QueryPtr>())->body).inputs.size() == 1001);
}

TEST_CASE("nesting is read up to its limit") {
  const auto nest = [](const std::string& open, const std::string& core, const std::string& close, size_t levels) {
    return "SELECT " + repeat(open, levels) + core + repeat(close, levels);
  };
  for (const size_t levels : {limits::nesting, limits::nesting * 20}) {
    const bool past = levels > limits::nesting;
    CHECK(is_past_a_limit(nest("(", "1", ")", levels)) == past);
    CHECK(is_past_a_limit(nest("f(", "1", ")", levels)) == past);
    CHECK(is_past_a_limit(nest("NOT ", "a", "", levels)) == past);
    CHECK(is_past_a_limit(nest("CASE WHEN a THEN ", "1", " END", levels)) == past);
    CHECK(is_past_a_limit(nest("* FROM (SELECT ", "1", ")", levels)) == past);
    CHECK(is_past_a_limit(nest("", "a", "::int", levels)) == past);
    CHECK(is_past_a_limit(nest("- ", "a", "", levels)) == past);
    CHECK(is_past_a_limit(nest("", "1", " UNION SELECT 1 EXCEPT SELECT 1", levels)) == past);
  }
}

TEST_CASE("lists, chains and statements have limits") {
  CHECK_FALSE(is_past_a_limit("SELECT a" + repeat(" AND a", limits::chain_links)));
  CHECK(is_past_a_limit("SELECT a" + repeat(" AND a", limits::chain_links + 1)));
  CHECK(is_past_a_limit("SELECT 1 FROM a" + repeat(" CROSS JOIN a", limits::chain_links + 1)));
  CHECK(is_past_a_limit("INSERT INTO t (a" + repeat(",a", limits::list_items) + ") VALUES (1)"));
  CHECK(is_past_a_limit("SELECT 1" + std::string(limits::statement_bytes, ' ')));
}

}  // namespace
}  // namespace mergelint::syntax
