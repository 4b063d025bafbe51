#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/print/print.hpp"
#include "value/value.hpp"

/// Constructors of trees for the printer. Nodes that they do not cover are plain structs, for `expr` and `query`.
/// A subtree, built or parsed, may be used any number of times.
namespace mergelint::build {

using ast::ExprPtr;
using Exprs = std::vector<ExprPtr>;

// Names

/// The printer quotes it if it must. `key` is as in ast::Name.
ast::Name name(std::string_view text, std::string_view key = {});
/// SQL for a name, dotted or not, that is printed as it is.
ast::Name verbatim_name(std::string_view sql);
ast::Name verbatim_name(Span sql);
ast::QualifiedName qualified(ast::Name only);
/// As the engine spells it, which `type_sql` tells.
ast::TypeName type(std::string sql);

// Expressions

ExprPtr expr(decltype(ast::Expr::node) node);
ExprPtr column(ast::Name own);
ExprPtr column(ast::Name qualifier, ast::Name own);
ExprPtr star(std::vector<ast::Name> qualifier = {});
ExprPtr null();
ExprPtr number(long long value);
ExprPtr string(std::string text);
ExprPtr constant(Dialect dialect, const Value& value, const Type& of = {});
/// The name is printed as it is given.
ExprPtr call(std::string_view function, const Exprs& arguments);
ExprPtr cast(ExprPtr operand, ast::TypeName to, bool null_on_failure = false);
/// `+`, `||` and the like.
ExprPtr infix(ExprPtr left, std::string symbol, ExprPtr right);
ExprPtr compare(ExprPtr left, ast::CompareOp op, ExprPtr right);
/// The same, but IS [NOT] DISTINCT FROM is spelled out where the engine lacks it: an OR that starts with `=` or `<>`.
ExprPtr compare(Dialect dialect, const ExprPtr& left, ast::CompareOp op, const ExprPtr& right);
ExprPtr equal(ExprPtr left, ExprPtr right);
ExprPtr is_null(ExprPtr operand, bool negated = false);
ExprPtr negation(ExprPtr condition);
/// Null conditions are passed over, and none give null. Chains of the same operator become one.
ExprPtr all_of(const Exprs& conditions);
ExprPtr any_of(const Exprs& conditions);
ExprPtr case_when(std::vector<ast::Case::Arm> arms, ExprPtr otherwise = nullptr);
/// In brackets, though it may need none.
ExprPtr bracketed(ExprPtr inner);
ExprPtr exists(ast::QueryPtr rows);
ExprPtr scalar(ast::QueryPtr rows);

/// SQL that is printed as it is.
ExprPtr verbatim(std::string sql, ast::Precedence precedence = ast::Precedence::Atom);
ExprPtr verbatim(Span sql, ast::Precedence precedence);
/// A file's own bytes for one expression, whose precedence the parser tells. Each replacement takes the place of a span
/// inside them, unless an earlier or a wider one covers it. Bytes that do not parse alone bind loosest.
ExprPtr copy(Span sql, Dialect dialect, std::vector<std::pair<Span, ExprPtr>> replacements = {});
/// An expression in which `{0}` stands for the first argument and `{*}` for all of them, such as a dialect's Form. The
/// parser tells its precedence, and that which each argument needs. Throws SqlError if it is no expression.
ExprPtr fill(std::string_view form, std::span<const ExprPtr> arguments, Dialect dialect);

// Queries

ast::QueryPtr query(decltype(ast::Query::body) body);
ast::QueryPtr select(std::vector<ast::SelectItem> items, ast::RelationPtr from = nullptr, ExprPtr where = nullptr);
ast::QueryPtr union_all(std::vector<ast::QueryPtr> inputs);
ast::QueryPtr verbatim_query(std::string sql);
ast::QueryPtr verbatim_query(Span sql);
ast::RelationPtr table(ast::QualifiedName own, std::optional<ast::Name> alias = {});
ast::RelationPtr derived(ast::QueryPtr rows, std::optional<ast::Name> alias = {});
/// `left` with one more join.
ast::RelationPtr join(const ast::RelationPtr& left, ast::JoinKind kind, ast::RelationPtr right, ExprPtr on = nullptr);

}  // namespace mergelint::build
