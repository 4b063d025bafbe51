// Converts chains of arithmetic and other operators, by precedence.

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "dialect/word_list.hpp"
#include "syntax/convert/converter.hpp"
#include "syntax/convert/make.hpp"

namespace mergelint::syntax {
namespace {

/// A longer chain of one precedence is not built as a left-deep tree, whose depth would overflow the stack.
constexpr size_t longest_leaning_chain = 200;

std::string operator_name(Node symbol) {
  if (symbol.is("MOD")) return "%";
  if (symbol.is("DIV")) return "div";
  return symbol.is("> >") ? ">>" : std::string(symbol.text());
}

/// Greater for an operator that binds more tightly.
int precedence(Node symbol, const Phrasing& phrasing) {
  const std::string name = operator_name(symbol);
  if (is_listed(phrasing.products, name)) return 1;
  if (is_listed(phrasing.powers, name)) return 2;
  const auto& levels = phrasing.looser_operators;
  const auto holds_it = [&](std::string_view level) { return is_listed(level, name); };
  return static_cast<int>(levels.begin() - std::ranges::find_if(levels, holds_it));
}

/// The innermost of an operand's signs that binds loosely, if any does.
std::optional<Node> loose_prefix(Node operand, const Phrasing& phrasing) {
  std::optional<Node> found;
  for (Node sign = operand.first(); sign.is_token(); sign = sign.next()) {
    if (is_listed(phrasing.loose_prefixes, sign.text())) found = sign;
  }
  return found;
}

ast::ExprPtr binary(std::string name, const ast::ExprPtr& left, const ast::ExprPtr& right) {
  return make_operation(std::move(name), {left, right}, left->span.through(right->span));
}

ast::ExprPtr balanced_concatenation(std::span<ast::ExprPtr> operands) {
  if (operands.size() == 1) return std::move(operands.front());
  const size_t half = operands.size() / 2;
  return binary("||", balanced_concatenation(operands.first(half)), balanced_concatenation(operands.subspan(half)));
}

}  // namespace

/// An operand, and the operator before it.
struct Converter::Link {
  Node symbol;
  int precedence;
  Node operand;
  /// Stands for `operand`, whose signs are applied later.
  ast::ExprPtr converted;
};

ast::ExprPtr Converter::value(Node node) {
  if (!node) return nullptr;
  const Node first = node.first();
  if (!first.next()) return operand(first);
  std::vector<Link> links{{first, 0, first}};
  for (Node symbol = first.next(); symbol; symbol = symbol.next().next()) {
    links.push_back({symbol, precedence(symbol, phrasing_), symbol.next()});
  }
  return chain(links);
}

/// Splits the chain at its operators of lowest precedence, and joins the pieces from left to right.
ast::ExprPtr Converter::chain(std::span<const Link> links) {
  std::vector<size_t> cuts;
  for (size_t index = 0; index < links.size(); ++index) {
    const Link& link = links[index];
    if (index > 0) {
      if (!cuts.empty() && link.precedence < links[cuts.front()].precedence) cuts.clear();
      if (cuts.empty() || link.precedence == links[cuts.front()].precedence) cuts.push_back(index);
    }
    const std::optional<Node> sign = link.converted ? std::nullopt : loose_prefix(link.operand, phrasing_);
    if (!sign) continue;
    // A loose sign governs the tighter operators after it. `-a * b` has one value either way, but not `x / -a * b`.
    const int reach = precedence(*sign, phrasing_);
    if (!sign->is("~") && link.precedence <= reach) continue;
    while (index + 1 < links.size() && links[index + 1].precedence > reach) ++index;
  }
  if (cuts.empty())
    return links.front().converted ? links.front().converted : operand(links.front().operand, links.subspan(1));
  cuts.push_back(links.size());
  if (cuts.size() > longest_leaning_chain) return long_chain(links, cuts);

  const Descent descent(*this, cuts.size() - 1, links.front().operand);
  ast::ExprPtr result = chain(links.first(cuts.front()));
  for (size_t piece = 0; piece + 1 < cuts.size(); ++piece) {
    const ast::ExprPtr right = chain(links.subspan(cuts[piece], cuts[piece + 1] - cuts[piece]));
    result = binary(operator_name(links[cuts[piece]].symbol), result, right);
  }
  return result;
}

/// Concatenation may be regrouped. Arithmetic may not, so it becomes one opaque operation named by its operators.
ast::ExprPtr Converter::long_chain(std::span<const Link> links, const std::vector<size_t>& cuts) {
  const Descent descent(*this, std::bit_width(cuts.size()), links.front().operand);
  Exprs operands{chain(links.first(cuts.front()))};
  std::string operators = "chain of";
  bool concatenates = true;
  for (size_t piece = 0; piece + 1 < cuts.size(); ++piece) {
    const Node symbol = links[cuts[piece]].symbol;
    concatenates = concatenates && symbol.is("||");
    operators += ' ';
    operators += operator_name(symbol);
    operands.push_back(chain(links.subspan(cuts[piece], cuts[piece + 1] - cuts[piece])));
  }
  if (concatenates) return balanced_concatenation(operands);
  const Span span = operands.front()->span.through(operands.back()->span);
  return make_operation(std::move(operators), std::move(operands), span);
}

/// `governed` is the part of the chain that lies under the operand's loose sign.
ast::ExprPtr Converter::operand(Node node, std::span<const Link> governed) {
  if (!node.first().next()) return primary(node.first());
  std::vector<Node> signs;
  for (Node sign = node.first(); !sign.is(Rule::Primary); sign = sign.next()) signs.push_back(sign);
  const Descent descent(*this, signs.size() + node.count(Rule::Suffix), node);
  ast::ExprPtr result = with_suffixes(node.find(Rule::Primary));
  Span end = node.span();
  for (; !signs.empty(); signs.pop_back()) {
    const Node sign = signs.back();
    if (!governed.empty() && is_listed(phrasing_.loose_prefixes, sign.text())) {
      std::vector<Link> links{{node, 0, node, result}};
      links.insert(links.end(), governed.begin(), governed.end());
      end = std::exchange(governed, {}).back().operand.span();
      result = chain(links);
    }
    const Span span = sign.span().through(end);
    if (sign.text() != "+") result = make_operation(sign.is("~") ? "bitwise not" : "negate", {result}, span);
    result->span = span;
  }
  return result;
}

/// Converts a primary. What follows AT TIME ZONE is said of the zone, as in `x AT TIME ZONE 'UTC'::text`.
ast::ExprPtr Converter::with_suffixes(Node node) {
  ast::ExprPtr result = primary(node);
  ast::ExprPtr* subject = &result;
  Span start = node.span();
  for (Node step = node.next(); step; step = step.next()) {
    const Span span = node.span().through(step.span());
    if (step.first().is("AT TIME ZONE")) {
      const Node zone = step.first().next();
      result = make_operation("at time zone", {result, primary(zone)}, span);
      subject = &std::get<ast::Operation>(result->node).operands.back();
      start = zone.span();
    } else {
      *subject = suffix(step, *subject, start.through(step.span()));
      result->span = span;
    }
  }
  return result;
}

ast::ExprPtr Converter::suffix(Node node, const ast::ExprPtr& left, Span span) {
  const Node head = node.first();
  if (head.is("::")) return make_expr(ast::Cast{left, type_name(head.next())}, span);
  if (const Node index = node.find(Rule::Subscript)) return subscript(index, left, span);
  if (head.is("( + )")) return make_operation("outer join mark", {left}, span);
  if (head.is("COLLATE")) {
    return make_operation("collate", {left, make_string(collation(head), node.span())}, span);
  }
  if (head.is(". *")) {
    if (const auto* reference = left->as<ast::Reference>()) return star(node, reference->parts, span);
    unmodelled_ = "the fields of a structure";
    return make_operation("all fields", {left}, span);
  }
  const Node field = head.next();
  ast::Name label = field.is(Rule::Label) ? name(field) : make_name(field.text(), field.span());
  if (field.next().is(Rule::Call)) {
    ast::Call method = call(field.next(), {make_name("method", head.span()), std::move(label)});
    method.arguments.insert(method.arguments.begin(), {left, std::nullopt});
    return make_expr(std::move(method), span);
  }
  ast::ExprPtr key = make_string(label.text, field.span());
  if (label.placeholder) key->node = ast::Parameter{ast::Parameter::Kind::TemplatedString, label.text};
  const bool is_one_step = !label.placeholder && label.text.find_first_of(".[") == std::string::npos;
  return make_operation(is_one_step ? "path" : "subscript", {left, key}, span);
}

ast::ExprPtr Converter::subscript(Node node, const ast::ExprPtr& left, Span span) {
  Exprs operands = expressions(node);
  const bool is_plain = operands.size() == 1 && !node.has(Terminal::Slice);
  operands.insert(operands.begin(), left);
  if (is_plain) return make_operation("subscript", std::move(operands), span);
  std::string shape = "slice ";
  for (const Node part : node.children()) shape += part.is(Rule::Expression) ? "_" : part.text();
  return make_operation(std::move(shape), std::move(operands), span);
}

}  // namespace mergelint::syntax
