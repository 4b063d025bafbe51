// Text with holes for expressions. The parser reads the text, and the printer tells what each hole needs.

#include <algorithm>
#include <map>

#include "syntax/parse/parser.hpp"
#include "syntax/print/build.hpp"
#include "syntax/print/printer.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/error.hpp"
#include "text/fragment.hpp"

namespace mergelint::build {
namespace {

using ast::Precedence;

/// A word that the parser takes for a column, a type or a unit of time, and that is as long as `{0}`.
constexpr std::string_view stand_in = "day";

/// What the parser makes of a form.
struct ParsedForm {
  Precedence precedence = Precedence::Atom;
  /// How tightly an expression must bind to replace the name that starts at an offset.
  std::map<uint32_t, Precedence> places;

  Precedence least_at(size_t offset, Precedence otherwise) const {
    const auto found = places.find(static_cast<uint32_t>(offset));
    return found == places.end() ? otherwise : found->second;
  }
};

bool is_bracketed(Span sql, Dialect dialect) {
  const std::vector<syntax::Token> tokens = syntax::scan(sql, dialect);
  int depth = 0;
  for (size_t i = 0; i + 2 < tokens.size(); ++i) {
    depth += static_cast<int>(tokens[i].spells("(")) - static_cast<int>(tokens[i].spells(")"));
    if (depth == 0) return false;
  }
  return depth > 0;
}

Precedence precedence_as_written(const ast::Expr& tree, Dialect dialect) {
  return is_bracketed(tree.span, dialect) ? Precedence::Atom : syntax::precedence(tree);
}

size_t next_hole(std::string_view form, size_t from) {
  size_t at = form.find('{', from);
  while (at != std::string_view::npos && (at + 2 >= form.size() || form[at + 2] != '}')) at = form.find('{', at + 1);
  return at;
}

const ParsedForm& parse_form(std::string_view form, Dialect dialect) {
  thread_local std::map<std::pair<Dialect, std::string>, ParsedForm> known;
  std::pair key(dialect, std::string(form));
  if (const auto found = known.find(key); found != known.end()) return found->second;
  std::string text(form);
  for (size_t at = next_hole(form, 0); at != std::string_view::npos; at = next_hole(form, at + 1))
    text.replace(at, stand_in.size(), stand_in);
  const auto fragment = generated_text(text);
  ExprPtr tree;
  try {
    tree = syntax::parse_expression(fragment->whole(), dialect);
  } catch (const SqlError& error) {
    // Its span would outlive the fragment.
    throw SqlError(error.code, std::string(form) + ": " + error.what());
  }
  ParsedForm parsed{precedence_as_written(*tree, dialect)};
  syntax::Printer printer(dialect);
  printer.name_places = &parsed.places;
  printer.text(*tree);
  return known.emplace(std::move(key), std::move(parsed)).first->second;
}

}  // namespace

ExprPtr copy(Span sql, Dialect dialect, std::vector<std::pair<Span, ExprPtr>> replacements) {
  std::ranges::stable_sort(replacements, {},
                           [](const auto& each) { return std::pair(each.first.begin, ~each.first.end); });
  ast::Verbatim node;
  try {
    node.precedence = precedence_as_written(*syntax::parse_expression(sql, dialect), dialect);
  } catch (const SqlError&) {
    node.precedence = Precedence::Or;
  }
  for (auto& [span, operand] : replacements) {
    if (!sql.contains(span)) continue;
    node.pieces.push_back({{}, {sql.fragment, sql.begin, span.begin}, std::move(operand), Precedence::Atom});
    sql.begin = span.end;
  }
  node.pieces.push_back({.source = sql});
  return expr(std::move(node));
}

ExprPtr fill(std::string_view form, std::span<const ExprPtr> arguments, Dialect dialect) {
  if (form == "{0}") return arguments.front();
  const ParsedForm& parsed = parse_form(form, dialect);
  ast::Verbatim node{{}, parsed.precedence};
  size_t done = 0;
  for (size_t at = next_hole(form, 0); at != std::string_view::npos; at = next_hole(form, done)) {
    const bool is_quoted = std::ranges::count(form.substr(0, at), '\'') % 2 == 1;
    const Precedence least = parsed.least_at(at, is_quoted ? Precedence::Or : Precedence::Atom);
    std::string before(form.substr(done, at - done));
    const bool takes_all = form[at + 1] == '*';
    for (const ExprPtr& argument :
         takes_all ? arguments : arguments.subspan(static_cast<size_t>(form[at + 1] - '0'), 1))
      node.pieces.push_back({std::exchange(before, ", "), {}, argument, least});
    done = at + stand_in.size();
  }
  node.pieces.push_back({std::string(form.substr(done))});
  return expr(std::move(node));
}

}  // namespace mergelint::build
