#include <fmt/core.h>

#include <charconv>

#include "dialect/word_list.hpp"
#include "syntax/convert/converter.hpp"
#include "syntax/convert/make.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"

namespace mergelint::syntax {
namespace {

ast::ExprPtr positional(Node node, std::vector<ast::Name> qualifier, Span span) {
  const std::string_view digits = node.text().substr(1);
  int position = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), position).ec != std::errc()) {
    refuse("no column has this position", node.span());
  }
  return make_expr(ast::Positional{std::move(qualifier), position}, span);
}

/// Adds an unmodelled option as an extra argument, so that the call matches no known function and stays opaque.
void add_option(ast::Call& call, std::string option, Exprs operands, Span span) {
  call.arguments.push_back({make_operation(std::move(option), std::move(operands), span), make_name("option", span)});
}

/// In `LAST_VALUE(f(x) IGNORE NULLS)` the grammar gives the words to f.
void claim_ignore_nulls(ast::Call& call, Node argument) {
  const auto tokens = argument.peek();
  const bool ends_so = tokens.size() > 2 && tokens.back().spells("nulls") && tokens[tokens.size() - 2].spells("ignore");
  if (!ends_so || !is_listed("first_value last_value nth_value lag lead first last any_value array_agg string_agg",
                             call.name.back().key))
    return;
  call.ignore_nulls = true;
  if (auto* inner = std::get_if<ast::Call>(&call.arguments.back().value->node)) inner->ignore_nulls = false;
}

}  // namespace

ast::ExprPtr Converter::named(Node node) {
  std::vector<ast::Name> parts;
  parts.reserve(node.first().next().is(".") ? 2 : 1);
  for (const Node part : node.children()) {
    if (part.is(Rule::Call)) return special_form(call(part, std::move(parts)), part, node.span());
    if (part.is(Terminal::Positional)) {
      ast::ExprPtr result = positional(part, std::move(parts), node.span().through(part.span()));
      const Descent descent(*this, node.tokens().size() / 2, node);
      for (Node field = part.next().seek(Rule::Label); field; field = field.next().seek(Rule::Label)) {
        result = make_operation("path", {result, make_string(name(field).text, field.span())},
                                node.span().through(field.span()));
      }
      if (node.has(Rule::Call)) refuse("a column's position cannot be called", node.span());
      return result;
    }
    if (!part.is(".")) append_names(parts, part.token(), dialect_);
  }
  if (parts.empty()) refuse("expected a name", node.span());
  return make_expr(ast::Reference{std::move(parts)}, node.span());
}

/// Converts syntax that only looks like a call, such as ROW(...).
ast::ExprPtr Converter::special_form(ast::Call call, Node node, Span span) const {
  if (call.name.size() == 1 && !call.name.front().quoted) {
    const std::string& function = call.name.front().key;
    if (function == "row") return make_operation("row", values_of(call), span);
    if (function == "identifier" && call.arguments.size() == 1) {
      return make_expr(ast::Reference{identifier(*call.arguments.front().value, span)}, span);
    }
    if (function == "extract" && call.arguments.size() == 2) {
      ast::ExprPtr& unit = call.arguments.front().value;
      const auto* text = unit->as<ast::Literal>();
      unit = make_string(text != nullptr ? to_lower(text->text) : words(node.find(Rule::Argument)), unit->span);
      return make_operation("extract", values_of(call), span);
    }
  }
  return make_expr(std::move(call), span);
}

ast::ExprPtr Converter::position(Node node) {
  Exprs arguments = expressions(node.find(Rule::Expressions));
  arguments.insert(arguments.begin(), value(node.find(Rule::Value)));
  return make_call("position", arguments, node.span());
}

ast::ExprPtr Converter::trim(Node node) {
  Exprs arguments = expressions(node);
  if (node.has("FROM") && arguments.size() == 2 && !phrasing_.trims_second_argument)
    std::swap(arguments.front(), arguments.back());
  std::string_view function = "trim";
  if (node.has("LEADING")) function = "ltrim";
  if (node.has("TRAILING")) function = "rtrim";
  return make_call(function, arguments, node.span());
}

ast::Call Converter::call(Node node, std::vector<ast::Name> function) {
  if (function.empty()) refuse("expected a name", node.span());
  ast::Call result{std::move(function)};
  for (const Node part : node.children()) {
    switch (part.rule()) {
      case Rule::Argument:
        // Only these two take an alias without AS. Anywhere else it means that a comma is missing.
        if (const Node alias = part.find(Rule::Name); alias && result.name.back().key != "struct" &&
                                                      result.name.back().key != "xmlnamespaces" &&
                                                      !alias.token().placeholder) {
          refuse(fmt::format("expected \",\" or \")\", found {}", alias.text()), alias.span());
        }
        result.arguments.push_back(argument(part));
        claim_ignore_nulls(result, part);
        break;
      case Rule::CallClause: call_clause(part, result); break;
      case Rule::CallOption: add_option(result, words(part), {}, part.span()); break;
      case Rule::OrderBy: result.order_by = order_by(part); break;
      case Rule::Where: result.filter = where(part); break;
      case Rule::Window: result.over = window(part); break;
      default:
        result.distinct = result.distinct || part.is("DISTINCT");
        result.ignore_nulls = result.ignore_nulls || part.is("IGNORE NULLS");
        if (part.is("FIRST") || part.is("LAST") || part.is("FROM LAST OVER"))
          add_option(result, words(part), {}, part.span());
        if (part.is("FOR") && result.arguments.size() == 1) result.arguments.push_back({make_one(part.span())});
    }
  }
  return result;
}

void Converter::call_clause(Node node, ast::Call& call) {
  const Node head = node.first();
  if (head.is(Rule::OrderBy)) {
    call.order_by = order_by(head);
  } else if (head.next()) {
    add_option(call, words(head), {expression(head.next())}, node.span());
  } else if (head.is("RESPECT NULLS") && call.name.back().key.starts_with("percentile")) {
    // Only here is it not the default.
    add_option(call, words(head), {}, node.span());
  } else {
    call.ignore_nulls = head.is("IGNORE NULLS");
  }
}

ast::Argument Converter::argument(Node node) {
  const auto value_of = [&](Node part) {
    if (part.is(Rule::Expression)) return expression(part);
    // A table passed to a table function. Its text will do, since that function's rows are unknown anyway.
    if (!part.kind().is_rule()) return make_string(std::string(node.text()), node.span());
    return make_expr(ast::Subquery{ast::Subquery::Kind::Scalar, query(part)}, part.span());
  };
  const Node head = node.first();
  if (head.is(Rule::Star)) return {star(head, {}, head.span())};
  if (!head.kind().is_rule()) return {value_of(head)};
  if (head.is(Rule::Lambda)) {
    const Descent descent(*this, 1, node);
    ast::Lambda lambda{{}, expression(head.find(Rule::Expression))};
    for (const Node variable : head.all(Rule::Name)) lambda.parameters.push_back(name(variable));
    return {make_expr(std::move(lambda), head.span())};
  }
  if (const Node alias = node.find(Rule::Label)) return {expression(head), name(alias)};
  if (const Node alias = node.find(Rule::Name)) return {expression(head), name(alias)};
  if (!head.next()) return {value_of(head)};
  const Node keyword = head.only(Rule::Name);
  if (!keyword) refuse("expected an argument's name", head.span());
  return {value_of(head.next().next()), name(keyword)};
}

ast::WindowSpec Converter::window(Node node) {
  ast::WindowSpec spec{
      {}, expressions(node.find(Rule::Expressions)), order_by(node.find(Rule::OrderBy)), {}, node.span()};
  if (const Node base = node.find(Rule::Name)) spec.base = name(base);
  if (const Node bounds = node.find(Rule::Frame)) spec.frame = frame(bounds);
  return spec;
}

ast::Frame Converter::frame(Node node) {
  ast::Frame result;
  if (node.has("RANGE")) result.unit = ast::Frame::Unit::Range;
  if (node.has("GROUPS")) result.unit = ast::Frame::Unit::Groups;
  result.start = frame_bound(node.find(Rule::FrameBound));
  result.end =
      node.has("AND") ? frame_bound(node.find("AND").next()) : ast::FrameBound{ast::FrameBound::Kind::CurrentRow};
  result.has_exclusion = node.has("EXCLUDE") && !mentions(node, "OTHERS");
  return result;
}

ast::FrameBound Converter::frame_bound(Node node) {
  using Bound = ast::FrameBound::Kind;
  if (node.has("UNBOUNDED PRECEDING")) return {Bound::UnboundedPreceding};
  if (node.has("UNBOUNDED FOLLOWING")) return {Bound::UnboundedFollowing};
  if (node.has("CURRENT ROW")) return {Bound::CurrentRow};
  return {node.has("PRECEDING") ? Bound::Preceding : Bound::Following, value(node.first())};
}

std::vector<ast::OrderItem> Converter::order_by(Node node) {
  std::vector<ast::OrderItem> items;
  for (const Node item : node.all(Rule::OrderItem)) {
    items.push_back({expression(item.first()), item.has("DESC"), std::nullopt});
    if (item.has("NULLS FIRST") || item.has("NULLS LAST")) items.back().nulls_first = item.has("NULLS FIRST");
  }
  return items;
}

}  // namespace mergelint::syntax
