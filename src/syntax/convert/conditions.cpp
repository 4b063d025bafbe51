#include <algorithm>

#include "syntax/convert/converter.hpp"
#include "syntax/convert/make.hpp"
#include "text/ranges.hpp"

namespace mergelint::syntax {
namespace {

using ast::CompareOp;
using ast::Logical;

ast::ExprPtr connect(Logical::Op op, Exprs operands) {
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
  Exprs alternatives;
  Exprs conjuncts;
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

Exprs Converter::expressions(Node node) {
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
    result = tested(test, result, node.span().through(test.span()));
    auto* compare = phrasing_.ranks_tests ? std::get_if<ast::Compare>(&result->node) : nullptr;
    const Kind own = test.kind();
    while (compare != nullptr && test.next() && !test.next().is(Rule::Is) && !test.next().is(own)) {
      test = test.next();
      compare->right = tested(test, compare->right, compare->right->span.through(test.span()));
      result->span = node.span().through(test.span());
    }
  }
  return result;
}

ast::ExprPtr Converter::tested(Node test, const ast::ExprPtr& left, Span span) {
  switch (test.rule()) {
    case Rule::Comparison: return comparison(test, left, span);
    case Rule::Is: return is(test, left, span);
    case Rule::Between: return between(test, left, span);
    case Rule::In: return in(test, left, span);
    default: return like(test, left, span);
  }
}

ast::ExprPtr Converter::comparison(Node node, const ast::ExprPtr& left, Span span) {
  const CompareOp op = compare_op(node.first().kind());
  const Node right = node.first().next();
  if (right.kind().is_rule()) {
    return make_expr(ast::Compare{op, left, right.is(Rule::Value) ? value(right) : predicate(right)}, span);
  }
  const bool all = right.is("ALL");
  if (right.next().is(Rule::Subquery)) {
    const auto kind = all ? ast::Subquery::Kind::All : ast::Subquery::Kind::Any;
    return make_expr(ast::Subquery{kind, subquery(right.next()), left, op}, span);
  }
  const ast::ExprPtr symbol = make_string(std::string(node.first().text()), node.first().span());
  return make_operation(all ? "all" : "any", {left, symbol, bracketed(right.next())}, span);
}

ast::ExprPtr Converter::is(Node node, const ast::ExprPtr& left, Span span) {
  const bool negated = node.has("NOT") || node.has("NOTNULL");
  if (const Node right = node.find(Rule::Value)) {
    const CompareOp op = negated ? CompareOp::NotDistinct : CompareOp::Distinct;
    return make_expr(ast::Compare{op, left, value(right)}, span);
  }
  if (node.has("JSON") || node.has("NAN")) {
    return negate_if(negated, make_operation(node.has("JSON") ? "is json" : "is nan", {left}, span));
  }
  ast::Is::Test test = ast::Is::Test::Null;
  if (node.has("TRUE")) test = ast::Is::Test::True;
  if (node.has("FALSE")) test = ast::Is::Test::False;
  return make_expr(ast::Is{test, left, negated}, span);
}

ast::ExprPtr Converter::between(Node node, const ast::ExprPtr& left, Span span) {
  const ast::ExprPtr low = value(node.find(Rule::Value));
  const ast::ExprPtr high = value(node.find("AND").next());
  if (node.has("SYMMETRIC")) {
    return negate_if(starts_with_not(node), make_operation("between symmetric", {left, low, high}, span));
  }
  return make_expr(ast::Between{left, low, high, starts_with_not(node)}, span);
}

ast::ExprPtr Converter::in(Node node, const ast::ExprPtr& left, Span span) {
  const bool negated = starts_with_not(node);
  if (const Node rows = node.find(Rule::Subquery)) {
    return make_expr(ast::Subquery{negated ? ast::Subquery::Kind::All : ast::Subquery::Kind::Any, subquery(rows), left,
                                   negated ? CompareOp::NotEqual : CompareOp::Equal},
                     span);
  }
  if (const Node array = node.find(Rule::Expression)) {
    return negate_if(negated, make_operation("in unnest", {left, expression(array)}, span));
  }
  const Node list = node.find(Rule::Expressions);
  Exprs items = list ? expressions(list) : Exprs{operand(node.find(Rule::Operand))};
  // A placeholder may be any number of items, or a query.
  if (list && std::ranges::none_of(items, [](const ast::ExprPtr& item) { return is_placeholder(*item); })) {
    return make_expr(ast::InList{left, std::move(items), negated}, span);
  }
  items.insert(items.begin(), left);
  return negate_if(negated, make_operation("in collection", std::move(items), span));
}

ast::ExprPtr Converter::like(Node node, const ast::ExprPtr& left, Span span) {
  const bool negated = starts_with_not(node);
  std::string operation = words(node.first()).substr(negated ? std::string_view("not ").size() : 0);
  if (operation == "regexp") operation = "rlike";
  const Node patterns = node.find(Rule::Expressions);
  Exprs operands = patterns ? expressions(patterns) : Exprs{value(node.find(Rule::Value))};
  operands.insert(operands.begin(), left);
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
