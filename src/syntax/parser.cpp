#include "syntax/parser.hpp"

#include "syntax/convert/converter.hpp"

namespace mergelint::syntax {

std::unique_ptr<ast::Statement> parse_statement(Span sql, Dialect dialect) {
  const ParseTree tree = parse_tree(sql, dialect, Rule::WholeStatement);
  return Converter(dialect).statement(Node::root(tree));
}

ast::ExprPtr parse_expression(Span sql, Dialect dialect) {
  const ParseTree tree = parse_tree(sql, dialect, Rule::WholeExpression);
  return Converter(dialect).expression(Node::root(tree));
}

}  // namespace mergelint::syntax
