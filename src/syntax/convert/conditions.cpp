#include <algorithm>

#include "syntax/convert/converter.hpp"
#include "syntax/convert/make.hpp"
#include "text/ranges.hpp"

namespace mergelint::syntax {
namespace {

using ast::CompareOp;
using ast::Logical;

ast::ExprPtr connect(Logical::Op op, std::vector<ast::ExprPtr> operands) {
  if (operands.size() == 1) return std::move(operands.front());
  const Span span = operands.front()->span.through(operands.back()->span);
  return make_expr(Logical{op, std::move(operands)}, span);
}

CompareOp compare_op(Kind symbol) {
  if (symbol == "=" || symbol == "==") return CompareOp::Equal;
  if (symbol == "<") return CompareOp::Less;
  if (symbol == ">") return CompareOp::Greater;
  if (symbol == "<=" || symbol == "< =" || symbol == "!>") return CompareOp::LessOrEqual;
  if (symbol == ">=" || symbol == "> =" || symbol == "!<") return CompareOp::GreaterOrEqual;
  if (symbol == "<=>") return CompareOp::NotDistinct;
  return CompareOp::NotEqual;
}

bool starts_with_not(Node test) { return test.first().kind().spelling().starts_with("NOT "); }

}  // namespace

ast::ExprPtr Converter::expression(Node node) {
  if (!node) return nullptr;
  const Node first = node.first();
  if (first.is(Rule::Predicate) && !first.next()) return predicate(first);
  const Descent descent(*this, 2, node);
  std::vector<ast::ExprPtr> alternatives;
  std::vector<ast::ExprPtr> conjuncts;
  for (const Node part : node.children()) {
    if (part.is(Rule::Predicate)) {
      conjuncts.push_back(predicate(part));
    } else if (part.is(Terminal::Placeholder)) {
      conjuncts.push_back(placeholder(part));
    } else if (part.is("OR")) {
      alternatives.push_back(connect(Logical::Op::And, std::exchange(conjuncts, {})));
    }
  }
  alternatives.push_back(connect(Logical::Op::And, std::move(conjuncts)));
  return connect(Logical::Op::Or, std::move(alternatives));
}

std::vector<ast::ExprPtr> Converter::expressions(Node node) {
  return transformed(node.all(Rule::Expression), [&](Node item) { return expression(item); });
}

/// Converts a predicate, or NOT of one.
ast::ExprPtr Converter::predicate(Node node) {
  if (const Node negation = node.only(Rule::Negation)) {
    const Descent descent(*this, 1, node);
    return make_expr(ast::Not{predicate(negation.find(Rule::Predicate))}, node.span());
  }
  size_t tests = 0;
  for (Node test = node.first().next(); test; test = test.next()) tests += starts_with_not(test) ? 2 : 1;
  const Descent descent(*this, tests, node);
  ast::ExprPtr result = value(node.first());
  for (Node test = node.first().next(); test; test = test.next()) {
    const Span span = node.span().through(test.span());
    switch (test.rule()) {
      case Rule::Comparison: result = comparison(test, std::move(result), span); break;
      case Rule::Is: result = is(test, std::move(result), span); break;
      case Rule::Between: result = between(test, std::move(result), span); break;
      case Rule::In: result = in(test, std::move(result), span); break;
      default: result = like(test, std::move(result), span);
    }
  }
  return result;
}

ast::ExprPtr Converter::comparison(Node node, ast::ExprPtr left, Span span) {
  const CompareOp op = compare_op(node.first().kind());
  const Node right = node.first().next();
  if (right.kind().is_rule()) {
    return make_expr(ast::Compare{op, std::move(left), right.is(Rule::Value) ? value(right) : predicate(right)}, span);
  }
  const bool all = right.is("ALL");
  if (right.next().is(Rule::Subquery)) {
    const auto kind = all ? ast::Subquery::Kind::All : ast::Subquery::Kind::Any;
    return make_expr(ast::Subquery{kind, subquery(right.next()), std::move(left), op}, span);
  }
  ast::ExprPtr symbol = make_string(std::string(node.first().text()), node.first().span());
  return make_operation(all ? "all" : "any", make_list(std::move(left), std::move(symbol), bracketed(right.next())),
                        span);
}

ast::ExprPtr Converter::is(Node node, ast::ExprPtr left, Span span) {
  const bool negated = node.has("NOT") || node.has("NOTNULL");
  if (const Node right = node.find(Rule::Value)) {
    const CompareOp op = negated ? CompareOp::NotDistinct : CompareOp::Distinct;
    return make_expr(ast::Compare{op, std::move(left), value(right)}, span);
  }
  if (node.has("JSON") || node.has("NAN")) {
    return negate_if(negated,
                     make_operation(node.has("JSON") ? "is json" : "is nan", make_list(std::move(left)), span));
  }
  ast::Is::Test test = ast::Is::Test::Null;
  if (node.has("TRUE")) test = ast::Is::Test::True;
  if (node.has("FALSE")) test = ast::Is::Test::False;
  return make_expr(ast::Is{test, std::move(left), negated}, span);
}

ast::ExprPtr Converter::between(Node node, ast::ExprPtr left, Span span) {
  ast::ExprPtr low = value(node.find(Rule::Value));
  ast::ExprPtr high = value(node.find("AND").next());
  if (node.has("SYMMETRIC")) {
    auto operands = make_list(std::move(left), std::move(low), std::move(high));
    return negate_if(starts_with_not(node), make_operation("between symmetric", std::move(operands), span));
  }
  return make_expr(ast::Between{std::move(left), std::move(low), std::move(high), starts_with_not(node)}, span);
}

ast::ExprPtr Converter::in(Node node, ast::ExprPtr left, Span span) {
  const bool negated = starts_with_not(node);
  if (const Node rows = node.find(Rule::Subquery)) {
    return make_expr(ast::Subquery{negated ? ast::Subquery::Kind::All : ast::Subquery::Kind::Any, subquery(rows),
                                   std::move(left), negated ? CompareOp::NotEqual : CompareOp::Equal},
                     span);
  }
  if (const Node array = node.find(Rule::Expression)) {
    return negate_if(negated, make_operation("in unnest", make_list(std::move(left), expression(array)), span));
  }
  const Node list = node.find(Rule::Expressions);
  std::vector<ast::ExprPtr> items = list ? expressions(list) : make_list(operand(node.find(Rule::Operand)));
  // A placeholder may be any number of items, or a query.
  if (list &&
      std::none_of(items.begin(), items.end(), [](const ast::ExprPtr& item) { return is_placeholder(*item); })) {
    return make_expr(ast::InList{std::move(left), std::move(items), negated}, span);
  }
  items.insert(items.begin(), std::move(left));
  return negate_if(negated, make_operation("in collection", std::move(items), span));
}

ast::ExprPtr Converter::like(Node node, ast::ExprPtr left, Span span) {
  const bool negated = starts_with_not(node);
  std::string operation = words(node.first()).substr(negated ? std::string_view("not ").size() : 0);
  if (operation == "regexp") operation = "rlike";
  const Node patterns = node.find(Rule::Expressions);
  std::vector<ast::ExprPtr> operands = patterns ? expressions(patterns) : make_list(value(node.find(Rule::Value)));
  operands.insert(operands.begin(), std::move(left));
  const Node escape = node.find(Rule::Primary);
  if (escape) operands.push_back(primary(escape));
  if (!patterns) return negate_if(negated, make_operation(std::move(operation), std::move(operands), span));
  operation += node.has("ALL") ? " all" : " any";
  if (escape) operation += " escape";
  // Engines disagree on whether this NOT applies to each pattern or to the whole.
  if (negated) operation.insert(0, "not ");
  return make_operation(std::move(operation), std::move(operands), span);
}

}  // namespace mergelint::syntax
