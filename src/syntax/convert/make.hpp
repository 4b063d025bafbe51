#pragma once

#include <string>
#include <utility>

#include "syntax/ast/statement.hpp"
#include "syntax/parse/parse_tree.hpp"

/// Small steps that the Converter's files share.
namespace mergelint::syntax {

using Exprs = std::vector<ast::ExprPtr>;

inline constexpr std::string_view unmodelled_placeholder = "a template placeholder";

template <class Alternative>
ast::ExprPtr make_expr(Alternative&& alternative, Span span) {
  return std::make_shared<ast::Expr>(std::forward<Alternative>(alternative), span);
}

ast::ExprPtr make_operation(std::string name, Exprs operands, Span span);
ast::ExprPtr make_call(std::string_view function, const Exprs& arguments, Span span);
ast::ExprPtr make_string(std::string text, Span span);
/// The 1 that a clause implies where it gives no number.
ast::ExprPtr make_one(Span span);
ast::ExprPtr negate_if(bool negated, ast::ExprPtr expr);
/// A name that the user did not write as one.
ast::Name make_name(std::string_view text, Span span);
ast::RelationPtr make_relation(decltype(ast::Relation::node) node, Span span);
ast::QueryPtr make_query(decltype(ast::Query::body) body, Span span);
/// SELECT * FROM relation
ast::QueryPtr select_all(ast::RelationPtr relation);

/// The arguments without their names.
Exprs values_of(const ast::Call& call);
/// The name, if the expression is a single one.
const ast::Name* bare_name(const ast::Expr& expr);
bool is_placeholder(const ast::Expr& expr);

/// Lower case, with single spaces between tokens.
std::string words(Node node);
/// Whether one of the node's tokens is the word.
bool mentions(Node node, std::string_view word);
/// The whole number, with its sign, that the tokens begin with.
std::optional<long long> leading_integer(std::span<const Token> tokens);
/// From START [WITH] n and INCREMENT [BY] n, or (n, m).
ast::ColumnDef::Identity start_and_step(std::span<const Token> tokens);
/// What START gives, or else the bound that the values leave from.
std::optional<long long> stated_start(std::span<const Token> tokens);
/// `create` holds the words between CREATE and the kind of object, and `object` the rest.
ast::CreateMode create_mode(Node create, Node object);
/// Whether one of those words is among the `modifiers`, a list in upper case.
bool has_modifier(Node create, std::string_view modifiers);

[[noreturn]] void refuse(const std::string& message, Span span);

}  // namespace mergelint::syntax
