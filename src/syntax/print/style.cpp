#include "syntax/print/style.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "dialect/constructs.hpp"
#include "dialect/word_list.hpp"
#include "syntax/print/print.hpp"
#include "syntax/scan/placeholder.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/fragment.hpp"
#include "text/ranges.hpp"

namespace mergelint::syntax {
namespace {

bool is_keyword(const Token& token) { return is_reserved_everywhere(to_lower(token.span.text())); }

/// The spaces after a separator, which some use to line up their operands.
std::string gap_after(Span separator) {
  const std::string_view after = separator.fragment->text().substr(separator.end);
  return std::string(after.substr(0, after.find_first_not_of(" \t")));
}

/// Where a new line goes after `last`: past the comments that end its line, so that they stay with it.
Span line_end_after(Span last, uint32_t limit, Dialect dialect) {
  Scanner scanner({last.fragment, last.end, limit}, dialect);
  Span end = last;
  while (true) {
    const Token next = scanner.next();
    const std::string_view gap = Span{last.fragment, end.end, next.span.begin}.text();
    if (gap.find_first_of("\r\n") != std::string_view::npos) return end.finish();
    if (next.kind != TokenKind::Comment) return last.finish();
    end = next.span;
  }
}

/// What stands outside all brackets in a condition.
struct Shape {
  /// The last AND that joins two conditions, and the token after it.
  std::optional<std::pair<Span, Span>> last_and;
  /// It has, or a placeholder may have, an operator that binds less tightly than AND.
  bool loose = false;
  /// The whole of it is in one pair of brackets.
  bool bracketed = true;
};

Shape shape_of(std::span<const Token> tokens) {
  Shape shape;
  size_t depth = 0;
  bool in_between = false;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (depth == 0 && (i > 0 || !token.spells("("))) shape.bracketed = false;
    if (i > 0 && tokens[i - 1].spells(".")) continue;
    if (token.spells("(") || token.spells("case")) ++depth;
    if ((token.spells(")") || token.spells("end")) && depth > 0) --depth;
    if (depth > 0) continue;
    const bool qualifies = i + 1 < tokens.size() && tokens[i + 1].spells(".");
    if (token.spells("or") || (token.is_bare_placeholder() && !qualifies)) shape.loose = true;
    if (token.spells("between")) in_between = true;
    if (token.spells("and") && !std::exchange(in_between, false) && i + 1 < tokens.size()) {
      shape.last_and = {token.span, tokens[i + 1].span};
    }
  }
  return shape;
}

std::vector<Token> tokens_of(Span sql, Dialect dialect) {
  std::vector<Token> tokens = scan(sql, dialect);
  tokens.pop_back();
  return tokens;
}

/// A condition ready to stand after AND, whatever a placeholder in it expands to.
std::string as_conjunct(const ast::Expr& condition, Span keyword, Dialect dialect) {
  std::string text = in_case_of(keyword, print(condition, dialect, Lines::One, ast::Precedence::And), dialect);
  return shape_of(tokens_of(generated_text(text)->whole(), dialect)).loose ? "(" + text + ")" : text;
}

std::vector<Replacement> add_conjunct(const ast::Merge& merge, Span existing, const ast::Expr& condition,
                                      Dialect dialect) {
  const std::vector<Token> all = tokens_of(existing, dialect);
  std::span<const Token> tokens = all;
  // Oracle needs the brackets around ON to stay outermost, and others like them so.
  if (shape_of(tokens).bracketed) tokens = tokens.subspan(1, tokens.size() - 2);
  const Shape shape = shape_of(tokens);
  const Span last = tokens.back().span;
  const std::string conjunct = as_conjunct(condition, merge.keyword, dialect);
  const std::string keyword =
      shape.last_and ? std::string(shape.last_and->first.text()) : in_case_of(merge.keyword, "AND", dialect);
  if (shape.loose) return {{tokens.front().span.start(), "("}, {last.finish(), ") " + keyword + " " + conjunct}};

  if (shape.last_and) {
    const auto [separator, operand] = *shape.last_and;
    const uint32_t limit = merge.clauses.empty() ? existing.end : merge.clauses.back().span.end;
    const Span line_end = line_end_after(last, limit, dialect);
    if (const auto indent = indentation(separator); indent && !indentation(operand)) {
      const std::string gap = gap_after(separator);
      return {{line_end, "\n" + *indent + keyword + (gap.empty() ? " " : gap) + conjunct}};
    }
    if (const auto indent = indentation(operand)) {
      const std::string line = "\n" + *indent + conjunct;
      if (const auto own = indentation(separator)) return {{line_end, "\n" + *own + keyword + line}};
      if (line_end == last.finish()) return {{line_end, " " + keyword + line}};
      return {{last.finish(), " " + keyword}, {line_end, line}};
    }
  }
  return {{last.finish(), " " + keyword + " " + conjunct}};
}

bool has_case(std::string_view text, char first, char last) {
  return std::ranges::any_of(text, [=](char c) { return c >= first && c <= last; });
}

}  // namespace

std::optional<std::string> indentation(Span span) {
  const std::string_view before = span.fragment->text().substr(0, span.begin);
  const size_t last = before.find_last_not_of(" \t");
  if (last != std::string_view::npos && before[last] != '\n' && before[last] != '\r') return std::nullopt;
  return std::string(before.substr(last + 1));
}

std::vector<Replacement> add_on_conjunct(const ast::Merge& merge, const ast::Expr& condition, Dialect dialect) {
  if (!merge.on) return {};
  return add_conjunct(merge, merge.on->span, condition, dialect);
}

std::vector<Replacement> add_guard(const ast::Merge& merge, const ast::MergeClause& clause, const ast::Expr& condition,
                                   Dialect dialect) {
  if (clause.guard) return add_conjunct(merge, clause.guard->span, condition, dialect);
  const std::string conjunct = as_conjunct(condition, merge.keyword, dialect);
  if (!lexicon(dialect).guards_trail)
    return {{clause.head.finish(), in_case_of(merge.keyword, " AND ", dialect) + conjunct}};
  const Span last = clause.delete_where ? clause.assignments.back().span : clause.span;
  return {{last.finish(), in_case_of(merge.keyword, " WHERE ", dialect) + conjunct}};
}

std::vector<Replacement> add_list_item(std::span<const Span> items, const std::string& text, uint32_t limit,
                                       Dialect dialect) {
  const Span last = items.back();
  const Span line_end = line_end_after(last, limit, dialect);
  if (items.size() > 1) {
    const Span comma = scan({last.fragment, items[items.size() - 2].end, last.begin}, dialect).front().span;
    if (const auto indent = indentation(comma)) return {{line_end, "\n" + *indent + "," + gap_after(comma) + text}};
  }
  const auto indent = indentation(last);
  if (!indent) return {{last.finish(), ", " + text}};
  if (line_end == last.finish()) return {{line_end, ",\n" + *indent + text}};
  return {{last.finish(), ","}, {line_end, "\n" + *indent + text}};
}

std::vector<Replacement> add_select_item(const ast::Select& select, const ast::Expr& item, Dialect dialect) {
  return add_list_item(transformed(select.items, &ast::SelectItem::span), print(item, dialect, Lines::One),
                       select.from ? select.from->span.begin : select.items.back().span.end, dialect);
}

std::vector<Replacement> wrap(Span inner, const ast::Expr& whole, Span keyword, Dialect dialect) {
  std::vector<Replacement> sides{{inner.start(), ""}};
  for (const PrintedPiece& piece : print_pieces(whole, dialect)) {
    if (piece.copied && piece.source == inner && sides.size() == 1) {
      sides.push_back({inner.finish(), ""});
    } else {
      sides.back().text += piece.copied ? piece.source.text() : piece.text;
    }
  }
  for (Replacement& side : sides) side.text = in_case_of(keyword, side.text, dialect);
  return sides;
}

std::string in_case_of(Span keyword, std::string_view sql, Dialect dialect) {
  std::string result(sql);
  if (has_case(keyword.text(), 'A', 'Z')) return result;
  const auto text = generated_text(sql);
  const std::vector<Token> tokens = scan(text->whole(), dialect);
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.kind != TokenKind::Word || token.placeholder) continue;
    if ((i > 0 && (tokens[i - 1].spells(".") || tokens[i - 1].spells(":"))) || tokens[i + 1].spells(".")) continue;
    const bool is_window_word = is_listed("qualify partition by desc nulls last", to_lower(token.span.text()));
    if (is_keyword(token) || is_window_word || tokens[i + 1].spells("(") || tokens[i + 1].kind == TokenKind::String) {
      result.replace(token.span.begin, token.span.text().size(), to_lower(token.span.text()));
    }
  }
  return result;
}

std::string spell_name_like(std::string_view text, std::string_view key, Span context, std::string_view model,
                            Dialect dialect) {
  std::vector<ast::Name> names;
  for (const Token& token : scan(context, dialect)) {
    if (!token.is_name() || is_keyword(token)) continue;
    names.clear();
    append_names(names, token, dialect);
    if (names.size() == 1 && names.front().key == key) return std::string(token.span.text());
  }
  std::string spelled = spell_name(text, key, dialect);
  if (!std::ranges::all_of(spelled, is_name_part) || has_case(model, 'a', 'z') == has_case(model, 'A', 'Z'))
    return spelled;
  return has_case(model, 'a', 'z') ? to_lower(spelled) : to_upper(spelled);
}

}  // namespace mergelint::syntax
