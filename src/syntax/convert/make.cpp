#include "syntax/convert/make.hpp"

#include <algorithm>
#include <charconv>

#include "dialect/word_list.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"

namespace mergelint::syntax {
namespace {

std::optional<long long> integer_after(std::span<const Token> tokens, std::string_view word) {
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (!tokens[at].spells(word) || (at > 0 && tokens[at - 1].spells("NO"))) continue;
    const auto direct = leading_integer(tokens.subspan(at + 1));
    return direct ? direct : leading_integer(tokens.subspan(at + 2));
  }
  return std::nullopt;
}

}  // namespace

ast::ExprPtr make_operation(std::string name, Exprs operands, Span span) {
  return make_expr(ast::Operation{std::move(name), std::move(operands)}, span);
}

ast::ExprPtr make_call(std::string_view function, const Exprs& arguments, Span span) {
  const auto unnamed = [](const ast::ExprPtr& value) { return ast::Argument{value}; };
  return make_expr(ast::Call{{make_name(function, span)}, transformed(arguments, unnamed)}, span);
}

ast::ExprPtr make_string(std::string text, Span span) {
  return make_expr(ast::Literal{ast::Literal::Kind::String, std::move(text)}, span);
}

ast::ExprPtr make_one(Span span) { return make_expr(ast::Literal{ast::Literal::Kind::Number, "1"}, span); }

ast::ExprPtr negate_if(bool negated, ast::ExprPtr expr) {
  if (!negated) return expr;
  const Span span = expr->span;
  return make_expr(ast::Not{std::move(expr)}, span);
}

ast::Name make_name(std::string_view text, Span span) {
  return {std::string(text), to_lower(text), false, false, span};
}

ast::RelationPtr make_relation(decltype(ast::Relation::node) node, Span span) {
  return std::make_shared<ast::Relation>(ast::Relation{std::move(node), std::nullopt, {}, span});
}

ast::QueryPtr make_query(decltype(ast::Query::body) body, Span span) {
  return std::make_shared<ast::Query>(ast::Query{.body = std::move(body), .span = span});
}

ast::QueryPtr select_all(ast::RelationPtr relation) {
  const Span span = relation->span;
  return make_query(ast::Select{.items = {{make_expr(ast::Star{}, span), {}, span}}, .from = std::move(relation)},
                    span);
}

Exprs values_of(const ast::Call& call) { return transformed(call.arguments, &ast::Argument::value); }

const ast::Name* bare_name(const ast::Expr& expr) {
  const auto* reference = expr.as<ast::Reference>();
  return reference != nullptr && reference->parts.size() == 1 ? &reference->parts.front() : nullptr;
}

bool is_placeholder(const ast::Expr& expr) {
  const ast::Name* name = bare_name(expr);
  return name != nullptr && name->placeholder && !name->quoted;
}

std::string words(Node node) {
  std::string text;
  for (const Token& token : node.tokens()) {
    if (!text.empty()) text += ' ';
    text += token.kind == TokenKind::Word ? to_lower(token.span.text()) : std::string(token.span.text());
  }
  return text;
}

bool mentions(Node node, std::string_view word) {
  return std::ranges::any_of(node.peek(), [&](const Token& token) { return token.spells(word); });
}

std::optional<long long> leading_integer(std::span<const Token> tokens) {
  const bool negative = !tokens.empty() && tokens.front().spells("-");
  if (negative) tokens = tokens.subspan(1);
  if (tokens.empty() || tokens.front().kind != TokenKind::Number) return std::nullopt;
  const std::string_view digits = tokens.front().span.text();
  long long number = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc()) return std::nullopt;
  return negative ? -number : number;
}

std::optional<long long> stated_start(std::span<const Token> tokens) {
  const std::optional<long long> start = integer_after(tokens, "START");
  const bool descends = integer_after(tokens, "INCREMENT").value_or(1) < 0;
  return start ? start : integer_after(tokens, descends ? "MAXVALUE" : "MINVALUE");
}

ast::ColumnDef::Identity start_and_step(std::span<const Token> tokens) {
  if (tokens.size() > 1 && tokens.front().spells("(") && leading_integer(tokens.subspan(1))) {
    return {*leading_integer(tokens.subspan(1)), integer_after(tokens, ",").value_or(1)};
  }
  return {stated_start(tokens).value_or(1), integer_after(tokens, "INCREMENT").value_or(1)};
}

bool has_modifier(Node create, std::string_view modifiers) {
  for (Node word = create.first(); word.is_token(); word = word.next()) {
    if (!is_listed(modifiers, to_upper(word.peek().front().span.text()))) continue;
    word.mark_read();
    return true;
  }
  return false;
}

ast::CreateMode create_mode(Node create, Node object) {
  const bool has_or = has_modifier(create, "OR");
  return {.or_replace = has_modifier(create, "REPLACE ALTER REFRESH") || has_or,
          .if_not_exists = object.has("IF NOT EXISTS"),
          .temporary =
              has_modifier(create, "TEMP TEMPORARY VOLATILE") || object.find(Rule::ObjectName).text().starts_with('#')};
}

void refuse(const std::string& message, Span span) { throw SqlError(ErrorCode::Syntax, message, span); }

}  // namespace mergelint::syntax
