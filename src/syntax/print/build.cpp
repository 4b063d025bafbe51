#include "syntax/print/build.hpp"

#include "dialect/conditions.hpp"
#include "text/ascii.hpp"

namespace mergelint::build {
namespace {

ExprPtr chain(ast::Logical::Op op, const Exprs& conditions) {
  Exprs operands;
  for (const ExprPtr& condition : conditions) {
    const auto* inner = condition ? condition->as<ast::Logical>() : nullptr;
    if (inner != nullptr && inner->op == op) {
      operands.insert(operands.end(), inner->operands.begin(), inner->operands.end());
    } else if (condition) {
      operands.push_back(condition);
    }
  }
  if (operands.size() < 2) return operands.empty() ? nullptr : operands.front();
  return expr(ast::Logical{op, std::move(operands)});
}

ast::RelationPtr relation(decltype(ast::Relation::node) node, std::optional<ast::Name> alias) {
  return std::make_shared<ast::Relation>(ast::Relation{std::move(node), std::move(alias)});
}

}  // namespace

ast::Name name(std::string_view text, std::string_view key) {
  return {std::string(text), key.empty() ? to_lower(text) : std::string(key)};
}

ast::Name verbatim_name(std::string_view sql) { return {.text = std::string(sql), .verbatim = true}; }

ast::Name verbatim_name(Span sql) { return {.text = std::string(sql.text()), .span = sql, .verbatim = true}; }

ast::QualifiedName qualified(ast::Name only) { return {{std::move(only)}}; }

ast::TypeName type(std::string sql) { return {std::move(sql)}; }

ExprPtr expr(decltype(ast::Expr::node) node) { return std::make_shared<ast::Expr>(ast::Expr{std::move(node)}); }

ExprPtr column(ast::Name own) { return expr(ast::Reference{{std::move(own)}}); }

ExprPtr column(ast::Name qualifier, ast::Name own) {
  return expr(ast::Reference{{std::move(qualifier), std::move(own)}});
}

ExprPtr star(std::vector<ast::Name> qualifier) { return expr(ast::Star{std::move(qualifier)}); }

ExprPtr null() { return expr(ast::Literal{}); }

ExprPtr number(long long value) { return expr(ast::Literal{ast::Literal::Kind::Number, std::to_string(value)}); }

ExprPtr string(std::string text) { return expr(ast::Literal{ast::Literal::Kind::String, std::move(text)}); }

ExprPtr constant(Dialect dialect, const Value& value, const Type& of) {
  if (value.is_null()) return null();
  std::string sql = sql_literal(dialect, value, of);
  const ast::Precedence precedence = sql.starts_with('-') ? ast::Precedence::Sum : ast::Precedence::Atom;
  return verbatim(std::move(sql), precedence);
}

ExprPtr call(std::string_view function, const Exprs& arguments) {
  ast::Call node{{name(function)}};
  for (const ExprPtr& argument : arguments) node.arguments.push_back({argument});
  return expr(std::move(node));
}

ExprPtr cast(ExprPtr operand, ast::TypeName to, bool null_on_failure) {
  return expr(ast::Cast{std::move(operand), std::move(to), null_on_failure});
}

ExprPtr infix(ExprPtr left, std::string symbol, ExprPtr right) {
  return expr(ast::Operation{std::move(symbol), {std::move(left), std::move(right)}});
}

ExprPtr compare(ExprPtr left, ast::CompareOp op, ExprPtr right) {
  return expr(ast::Compare{op, std::move(left), std::move(right)});
}

ExprPtr compare(Dialect dialect, const ExprPtr& left, ast::CompareOp op, const ExprPtr& right) {
  if (op < ast::CompareOp::NotDistinct || condition_facts(dialect).distinct_from) return compare(left, op, right);
  if (op == ast::CompareOp::NotDistinct) return any_of({equal(left, right), all_of({is_null(left), is_null(right)})});
  return any_of({compare(left, ast::CompareOp::NotEqual, right), all_of({is_null(left), is_null(right, true)}),
                 all_of({is_null(left, true), is_null(right)})});
}

ExprPtr equal(ExprPtr left, ExprPtr right) { return compare(std::move(left), ast::CompareOp::Equal, std::move(right)); }

ExprPtr is_null(ExprPtr operand, bool negated) {
  return expr(ast::Is{ast::Is::Test::Null, std::move(operand), negated});
}

ExprPtr negation(ExprPtr condition) { return expr(ast::Not{std::move(condition)}); }

ExprPtr all_of(const Exprs& conditions) { return chain(ast::Logical::Op::And, conditions); }

ExprPtr any_of(const Exprs& conditions) { return chain(ast::Logical::Op::Or, conditions); }

ExprPtr case_when(std::vector<ast::Case::Arm> arms, ExprPtr otherwise) {
  return expr(ast::Case{nullptr, std::move(arms), std::move(otherwise)});
}

ExprPtr bracketed(ExprPtr inner) {
  return expr(ast::Verbatim{{{"(", {}, std::move(inner), ast::Precedence::Or}, {")"}}});
}

ExprPtr exists(ast::QueryPtr rows) { return expr(ast::Subquery{ast::Subquery::Kind::Exists, std::move(rows)}); }

ExprPtr scalar(ast::QueryPtr rows) { return expr(ast::Subquery{ast::Subquery::Kind::Scalar, std::move(rows)}); }

ExprPtr verbatim(std::string sql, ast::Precedence precedence) {
  return expr(ast::Verbatim{{{.text = std::move(sql)}}, precedence});
}

ExprPtr verbatim(Span sql, ast::Precedence precedence) { return expr(ast::Verbatim{{{.source = sql}}, precedence}); }

ast::QueryPtr query(decltype(ast::Query::body) body) {
  return std::make_shared<ast::Query>(ast::Query{.body = std::move(body)});
}

ast::QueryPtr select(std::vector<ast::SelectItem> items, ast::RelationPtr from, ExprPtr where) {
  return query(ast::Select{.items = std::move(items), .from = std::move(from), .where = std::move(where)});
}

ast::QueryPtr union_all(std::vector<ast::QueryPtr> inputs) {
  return inputs.size() == 1 ? inputs.front() : query(ast::SetOperation{.all = true, .inputs = std::move(inputs)});
}

ast::QueryPtr verbatim_query(std::string sql) { return query(ast::Verbatim{{{.text = std::move(sql)}}}); }

ast::QueryPtr verbatim_query(Span sql) { return query(ast::Verbatim{{{.source = sql}}}); }

ast::RelationPtr table(ast::QualifiedName own, std::optional<ast::Name> alias) {
  return relation(ast::TableRef{std::move(own)}, std::move(alias));
}

ast::RelationPtr derived(ast::QueryPtr rows, std::optional<ast::Name> alias) {
  return relation(ast::Derived{std::move(rows)}, std::move(alias));
}

ast::RelationPtr join(const ast::RelationPtr& left, ast::JoinKind kind, ast::RelationPtr right, ExprPtr on) {
  const auto* earlier = left->alias ? nullptr : std::get_if<ast::Joins>(&left->node);
  ast::Joins joins = earlier != nullptr ? *earlier : ast::Joins{left};
  joins.steps.push_back({kind, std::move(right), std::move(on)});
  return relation(std::move(joins), {});
}

}  // namespace mergelint::build
