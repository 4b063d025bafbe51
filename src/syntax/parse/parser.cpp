#include "syntax/parse/parser.hpp"

#include <algorithm>

#include "syntax/convert/converter.hpp"
#include "syntax/convert/unparsed.hpp"

namespace mergelint::syntax {
namespace {

ast::Query* defining_query(ast::Statement& statement) {
  if (auto* view = std::get_if<ast::CreateView>(&statement.node)) return view->query.get();
  auto* table = std::get_if<ast::CreateTable>(&statement.node);
  return table != nullptr ? table->query.get() : nullptr;
}

}  // namespace

std::unique_ptr<ast::Statement> parse_statement(Span sql, Dialect dialect) {
  const ParseTree tree = parse_tree(sql, dialect, Rule::WholeStatement);
  std::unique_ptr<ast::Statement> statement = Converter(dialect).statement(Node::root(tree));
  statement->unparsed = unparsed_parts(tree);
  // Copy the unparsed parts into the query, since readers of the view or table see only that.
  if (ast::Query* query = defining_query(*statement)) {
    const auto inside = std::ranges::stable_partition(
        statement->unparsed, [&](const ast::Unparsed& part) { return !query->span.contains(part.span); });
    query->unparsed.assign(inside.begin(), inside.end());
    statement->unparsed.erase(inside.begin(), inside.end());
  }
  return statement;
}

ast::ExprPtr parse_expression(Span sql, Dialect dialect) {
  const ParseTree tree = parse_tree(sql, dialect, Rule::WholeExpression);
  return Converter(dialect).expression(Node::root(tree));
}

}  // namespace mergelint::syntax
