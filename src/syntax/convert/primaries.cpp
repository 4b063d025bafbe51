// Converts expressions without an operator: literals, CASE, brackets, `*`.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "dialect/date_styles.hpp"
#include "syntax/convert/converter.hpp"
#include "syntax/convert/make.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"

namespace mergelint::syntax {
namespace {

bool is_date_style(const ast::Expr& style) {
  const auto* literal = style.as<ast::Literal>();
  if (literal == nullptr) return false;
  int64_t number = 0;
  const std::string& digits = literal->text;
  return std::from_chars(digits.data(), digits.data() + digits.size(), number).ptr == digits.data() + digits.size() &&
         !date_style(number).empty();
}

using LiteralKind = ast::Literal::Kind;

ast::ExprPtr parameter(Node node) {
  const std::string_view text = node.has(":") ? node.first().next().text() : node.text();
  std::string variable = to_lower(text);
  if (text == "?") {
    variable = fmt::format("?{}", node.span().begin);
  } else if (!node.has(":")) {
    variable.erase(0, 1);
  }
  return make_expr(ast::Parameter{ast::Parameter::Kind::Variable, std::move(variable)}, node.span());
}

/// Without the underscores that group digits. A suffix that gives the type, as in 10L, becomes a cast.
ast::ExprPtr number(Span span) {
  constexpr std::pair<std::string_view, std::string_view> suffixes[] = {
      {"y", "tinyint"}, {"s", "smallint"}, {"l", "bigint"}, {"f", "float"}, {"d", "double"}};
  std::string digits(span.text());
  std::erase(digits, '_');
  const bool has_radix = digits.size() > 2 && digits[0] == '0' && to_lower(digits[1]) == 'x';
  std::string suffix;
  for (; !has_radix && is_letter(digits.back()); digits.pop_back()) suffix.insert(0, 1, to_lower(digits.back()));
  ast::TypeName type;
  for (const auto& [letter, name] : suffixes) {
    if (suffix == letter) type.name = name;
  }
  if (suffix == "bd" && digits.find('.') == std::string::npos) {
    const bool is_whole = std::ranges::all_of(digits, is_digit);
    type = {"decimal", is_whole ? std::vector{static_cast<int>(digits.size()), 0} : std::vector{38, 18}};
  }
  ast::Literal literal{LiteralKind::Number, std::move(digits)};
  if (type.name.empty()) return make_expr(std::move(literal), span);
  const Span figures = span.part(0, span.text().size() - suffix.size());
  return make_expr(ast::Cast{make_expr(std::move(literal), figures), std::move(type)}, span);
}

}  // namespace

ast::ExprPtr Converter::primary(Node node) {
  const Descent descent(*this, 1, node);
  return node.first().kind().is_rule() ? atom(node.first()) : keyword_primary(node);
}

ast::ExprPtr Converter::atom(Node node) {
  switch (node.rule()) {
    case Rule::Named: return named(node);
    case Rule::Literal: return literal(node);
    case Rule::Parameter: return parameter(node);
    case Rule::Bracketed: return bracketed(node);
    case Rule::Subquery: return make_expr(ast::Subquery{ast::Subquery::Kind::Scalar, subquery(node)}, node.span());
    case Rule::CaseWhen: return case_when(node);
    case Rule::Cast: return cast(node);
    case Rule::Convert: return convert(node);
    case Rule::TypedLiteral: {
      const Node text = node.first().next();
      return make_expr(ast::Cast{string(text, text.span()), {words(node.first()), {}, node.first().span()}},
                       node.span());
    }
    case Rule::Interval: return interval(node);
    case Rule::Position: return position(node);
    case Rule::Trim: return trim(node);
    case Rule::Array: return make_operation("array", expressions(node.find(Rule::Expressions)), node.span());
    case Rule::Object: return object(node);
    default: return placeholder(node);
  }
}

ast::ExprPtr Converter::keyword_primary(Node node) {
  const Node keyword = node.first();
  const Node rest = keyword.next();
  const Span span = node.span();
  if (keyword.is("DEFAULT")) return make_expr(ast::Default{}, span);
  if (keyword.is(Terminal::Positional)) return named(node);
  if (rest.is(Rule::Subquery)) {
    const auto kind = keyword.is("EXISTS") ? ast::Subquery::Kind::Exists : ast::Subquery::Kind::Array;
    return make_expr(ast::Subquery{kind, subquery(rest)}, span);
  }
  if (rest.is(Rule::ObjectName)) {
    return make_operation("next value", {make_expr(ast::Reference{object_name(rest).parts}, rest.span())}, span);
  }
  if (rest.is(Rule::Named)) return make_operation(words(keyword), {named(rest)}, span);
  return make_expr(call(rest.next(), {make_name("struct", keyword.span())}), span);
}

ast::ExprPtr Converter::literal(Node node) const {
  const Node token = node.first();
  if (token.is(Terminal::String)) return string(token, node.span());
  if (token.is(Terminal::Number)) return number(node.span());
  if (token.is("NULL")) return make_expr(ast::Literal{}, node.span());
  return make_expr(ast::Literal{LiteralKind::Boolean, words(token)}, node.span());
}

/// Converts a string literal, joined with the adjacent literals that continue it.
ast::ExprPtr Converter::string(Node first, Span span) const {
  std::string text = string_value(first.token(), dialect_);
  bool templated = first.token().placeholder;
  for (Node more = first.next(); more.is(Terminal::MoreString); more = more.next()) {
    text += string_value(more.token(), dialect_);
    templated = templated || more.token().placeholder;
  }
  if (templated) return make_expr(ast::Parameter{ast::Parameter::Kind::TemplatedString, std::move(text)}, span);
  const std::string_view written = first.text();
  const std::string prefix = to_lower(written.substr(0, written.find_first_of("'\"$")));
  if (prefix == "x") return make_expr(ast::Literal{LiteralKind::Binary, std::move(text)}, span);
  const bool has_code_points = prefix == "u&" && text.find('\\') != std::string::npos;
  ast::ExprPtr result = make_string(std::move(text), span);
  if (has_code_points) return make_operation("unicode string", {result}, span);
  // b'...' is a bit string on some engines and bytes on others, so it stays opaque.
  if (prefix.find('b') != std::string::npos) return make_operation("b string", {result}, span);
  return result;
}

ast::ExprPtr Converter::placeholder(Node node) const { return make_expr(ast::Reference{{name(node)}}, node.span()); }

ast::ExprPtr Converter::bracketed(Node node) {
  ast::ExprPtr first = expression(node.find(Rule::Condition));
  Exprs items = expressions(node);
  if (items.empty()) {
    first->span = node.span();
    return first;
  }
  items.insert(items.begin(), std::move(first));
  return make_operation("row", std::move(items), node.span());
}

ast::ExprPtr Converter::case_when(Node node) {
  ast::Case result;
  if (const Node subject = node.first().next(); subject.is(Rule::Expression)) result.operand = expression(subject);
  for (const Node part : node.children()) {
    if (part.is(Rule::Condition)) result.arms.push_back({expression(part), expression(part.next().next())});
    if (part.is(Terminal::Placeholder)) result.arms.push_back({placeholder(part), placeholder(part)});
    if (part.is("ELSE")) result.otherwise = expression(part.next());
  }
  return make_expr(std::move(result), node.span());
}

ast::ExprPtr Converter::cast(Node node) {
  ast::ExprPtr subject = expression(node.find(Rule::Expression));
  const Node type = node.find(Rule::TypeName);
  if (const Node option = node.find(Rule::CallOption)) {
    return make_operation(fmt::format("{} as {} {}", words(node.first()), words(type), words(option)), {subject},
                          node.span());
  }
  return make_expr(ast::Cast{std::move(subject), type_name(type), !node.has("CAST")}, node.span());
}

ast::ExprPtr Converter::convert(Node node) {
  const Node type = node.find(Rule::TypeName);
  Exprs operands = expressions(node.find(Rule::Expressions));
  if (operands.size() == 2 && type_name(type).name.ends_with("char") && is_date_style(*operands.back())) {
    operands = {make_operation("date style", std::move(operands), node.span())};
  }
  if (operands.size() > 1) {
    return make_operation(fmt::format("{} to {}", words(node.first()), words(type)), std::move(operands), node.span());
  }
  return make_expr(ast::Cast{std::move(operands.front()), type_name(type), node.has("TRY_CONVERT")}, node.span());
}

ast::ExprPtr Converter::interval(Node node) {
  const Node amount = node.first().next();
  Exprs operands{amount.is(Rule::Value) ? value(amount) : string(amount, amount.span())};
  for (Node part = amount.next(); part; part = part.next()) {
    operands.push_back(make_string(words(part.has("TO") || !part.first() ? part : part.first()), part.span()));
  }
  const bool has_one_unit = operands.size() <= 2;
  return make_operation(has_one_unit ? "interval" : "interval of several units", std::move(operands), node.span());
}

ast::ExprPtr Converter::object(Node node) {
  if (const Node every = node.find(Rule::Star)) {
    return make_call("object_construct", {star(every, {}, every.span())}, node.span());
  }
  Exprs operands;
  for (const Node part : node.children()) {
    switch (part.rule()) {
      case Rule::Name: operands.push_back(make_string(name(part).text, part.span())); break;
      case Rule::Literal: operands.push_back(literal(part)); break;
      case Rule::Expression: operands.push_back(expression(part)); break;
      default: break;
    }
  }
  return make_operation("object", std::move(operands), node.span());
}

/// `node` holds the star's options.
ast::ExprPtr Converter::star(Node node, std::vector<ast::Name> qualifier, Span span) {
  ast::Star result{std::move(qualifier)};
  for (const Node option : node.all(Rule::StarOption)) {
    result.filtered = result.filtered || option.has("ILIKE");
    const Node list = option.find(Rule::InsertColumns);
    for (const ast::QualifiedName& column : object_names(list ? list : option)) {
      result.excluded.push_back(column.last());
      if (column.parts.size() == 1) continue;
      // It is a field of a struct, or a column of only one of the tables.
      const std::string& owner = column.parts[column.parts.size() - 2].key;
      result.filtered = result.filtered || result.qualifier.empty() || result.qualifier.back().key != owner;
    }
    for (const Node renamed : option.all(Rule::Renamed)) {
      ast::ExprPtr subject = expression(renamed.first());
      ast::Name alias = name(renamed.find(Rule::Name));
      if (option.has("REPLACE")) {
        result.replaced.push_back({std::move(subject), std::move(alias)});
      } else if (const auto* column = subject->as<ast::Reference>(); column != nullptr && option.has("RENAME")) {
        result.renamed.push_back({column->parts.back(), std::move(alias)});
      } else {
        refuse("expected a column to rename", subject->span);
      }
    }
  }
  return make_expr(std::move(result), span);
}

}  // namespace mergelint::syntax
