// The entry points, and the leaves of a tree: names, types and verbatim text.

#include "syntax/print/print.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "dialect/forms.hpp"
#include "syntax/print/names.hpp"
#include "syntax/print/printer.hpp"
#include "text/error.hpp"
#include "value/value.hpp"

namespace mergelint::syntax {
namespace {

layout::Finished finished(const std::string& text, Lines lines) {
  return layout::finish(lines == Lines::One ? layout::on_one_line(text) : text);
}

template <class Node, class... More>
std::vector<PrintedPiece> pieces_of(Dialect dialect, Lines lines, const Node& node, More... more) {
  std::vector<PrintedPiece> sources;
  Printer printer(dialect);
  printer.sources = &sources;
  const layout::Finished done = finished(printer.text(node, more...), lines);
  const std::string text = done.text();
  std::vector<PrintedPiece> pieces;
  std::vector<Span> open{Span()};
  size_t written = 0;
  for (const auto& [number, offset] : done.places) {
    if (offset > written) pieces.push_back({text.substr(written, offset - written), open.back()});
    written = offset;
    if (sources[number].copied) {
      pieces.push_back(sources[number]);
    } else if (sources[number].source) {
      open.push_back(sources[number].source);
    } else {
      open.pop_back();
    }
  }
  if (written < text.size()) pieces.push_back({text.substr(written)});
  return pieces;
}

}  // namespace

std::string print(const ast::Statement& statement, Dialect dialect, Lines lines, size_t most_bytes) {
  return finished(Printer(dialect, most_bytes).text(statement), lines).text();
}

std::string print(const ast::Expr& expr, Dialect dialect, Lines lines, ast::Precedence least, size_t most_bytes) {
  return finished(Printer(dialect, most_bytes).text(expr, least), lines).text();
}

std::string print(const ast::Constraint& constraint, Dialect dialect) {
  return finished(Printer(dialect).text(constraint), Lines::AsNeeded).text();
}

std::vector<PrintedPiece> print_pieces(const ast::Statement& statement, Dialect dialect, Lines lines) {
  return pieces_of(dialect, lines, statement);
}

std::vector<PrintedPiece> print_pieces(const ast::Expr& expr, Dialect dialect) {
  return pieces_of(dialect, Lines::One, expr, ast::Precedence::And);
}

std::vector<PrintedLine> print_lines(const ast::Statement& statement, Dialect dialect,
                                     const std::function<Anchor(Span)>& anchor_of, size_t most_bytes) {
  Printer printer(dialect, most_bytes);
  printer.anchor_of = anchor_of;
  return layout::finish(printer.text(statement)).lines;
}

std::string Printer::text(const ast::Statement& statement) {
  refuse_unparsed(statement.unparsed);
  try {
    return std::visit([&](const auto& node) { return text(node); }, statement.node);
  } catch (SqlError& error) {
    if (!error.span) error.span = statement.span;
    throw;
  }
}

void Printer::refuse(std::string_view what, Span span) {
  throw SqlError(ErrorCode::Unsupported, fmt::format("{} cannot be printed", what), span);
}

void Printer::refuse_unparsed(const std::vector<ast::Unparsed>& parts) {
  if (!parts.empty()) refuse("text that the tree does not hold", parts.front().span);
}

std::string Printer::phrase(std::string_view meaning, const Texts& arguments, std::string_view usual) const {
  const Form* own = find_form(dialect_, meaning, arguments.size());
  std::string_view form = own != nullptr ? own->text : usual;
  std::string filled;
  for (size_t at = form.find('{'); at != std::string_view::npos; at = form.find('{')) {
    filled.append(form.substr(0, at)).append(arguments[static_cast<size_t>(form[at + 1] - '0')]);
    form.remove_prefix(at + 3);
  }
  return filled.append(form);
}

void Printer::spend(size_t bytes) {
  if (bytes > allowance_) throw SqlError(ErrorCode::Limit, "this SQL would be too long");
  allowance_ -= bytes;
}

std::string Printer::copied(Span span) {
  if (!span) refuse("a node of no known form", span);
  if (sources == nullptr) return layout::protect(span.text());
  sources->push_back({{}, span, true});
  return layout::place(sources->size() - 1);
}

std::string Printer::anchored(Span span, std::string text) const {
  if (span && sources != nullptr) {
    sources->insert(sources->end(), {{{}, span}, {}});
    return layout::place(sources->size() - 2) + text + layout::place(sources->size() - 1);
  }
  const Anchor anchor = span && anchor_of ? anchor_of(span) : Anchor::None;
  if (anchor == Anchor::None) return text;
  return layout::anchor(span.begin) + only_if(anchor == Anchor::OwnLine, layout::own_line()) + text;
}

std::string Printer::string(std::string_view text) const {
  return layout::protect(sql_literal(dialect_, Value::text(text)));
}

std::string Printer::text(const ast::Name& name) {
  spend(name.text.size());
  if (name.verbatim)
    return anchored(name.span,
                    name.span && name.span.text() == name.text ? copied(name.span) : layout::protect(name.text));
  // An alias may be a string.
  if (name.quoted && name.span && name.span.text().ends_with('\'')) return copied(name.span);
  if (name.quoted) return layout::protect(quote_name(name.text, dialect_));
  // What the user wrote bare stays so: it may be CURRENT_DATE or #orders.
  if (name.span && name.span.text() == name.text) return copied(name.span);
  const bool is_spelled = name.placeholder || name.text.empty();
  return layout::protect(is_spelled ? name.text : spell_name(name.text, name.key, dialect_));
}

std::string Printer::dotted(const std::vector<ast::Name>& parts) {
  std::string all;
  for (const ast::Name& part : parts) all.append(&part == parts.data() ? "" : ".").append(text(part));
  return all;
}

std::string Printer::text(const ast::QualifiedName& name) {
  // The parts do not say whether they stood in IDENTIFIER(...), or were bare though they hold a dash.
  const bool is_computed =
      name.span && std::ranges::any_of(name.parts, [](const ast::Name& part) {
        return part.placeholder || (!part.quoted && !part.verbatim && part.span && part.span.text() != part.text);
      });
  return anchored(name.span, is_computed ? copied(name.span) : dotted(name.parts));
}

std::string Printer::text(const ast::TypeName& type) {
  // The node lacks an array's elements and the units of a length. SERIAL is held as an integer and an identity.
  if (type.span && !to_lower(type.span.text()).ends_with("serial")) return copied(type.span);
  return type.arguments.empty() ? type.name : fmt::format("{}({})", type.name, fmt::join(type.arguments, ", "));
}

std::string Printer::text(const ast::Verbatim& node) {
  std::string all;
  for (const ast::Verbatim::Piece& piece : node.pieces) {
    spend(piece.text.size());
    all += piece.source ? copied(piece.source) : layout::protect(piece.text);
    if (piece.operand) all += text(*piece.operand, piece.least);
  }
  return all;
}

}  // namespace mergelint::syntax
