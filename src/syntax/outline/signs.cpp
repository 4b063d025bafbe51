#include "syntax/outline/signs.hpp"

#include <algorithm>

#include "dialect/word_list.hpp"
#include "syntax/outline/cursor.hpp"
#include "syntax/outline/merge_text.hpp"

namespace mergelint::syntax {
namespace {

Span row_count_word(Span sql, Dialect dialect, bool is_condition) {
  for (Cursor words(sql, dialect); !words.at_end(); words.advance()) {
    const std::string word = to_lower(words.token().span.text());
    const bool is_attribute = words.previous() == "%" && words.any({"rowcount", "found", "notfound"});
    if (is_attribute || (is_condition && words.is("found")) ||
        is_listed("@@rowcount @@row_count rowcount_big sqlrowcount sqlfound sqlnotfound result_scan", word))
      return words.token().span;
  }
  return {};
}

}  // namespace

bool draws_from_sequence(Span sql, Dialect dialect) {
  for (Cursor words(sql, dialect); !words.at_end(); words.advance()) {
    if (words.is("nextval") || (words.previous() == "next" && words.is("value"))) return true;
  }
  return false;
}

Span row_count_in(const FoundStatement& found, Dialect dialect) {
  if (Cursor(found.span, dialect).is("get") && mentions(found.span, "row_count")) return found.span;
  return found.kind == StatementKind::Harmless ? Span() : row_count_word(found.span, dialect, false);
}

Span row_count_in_condition(Span header, Dialect dialect) { return row_count_word(header, dialect, true); }

bool is_later_arm(Span header, Dialect dialect) {
  return Cursor(header, dialect).any({"else", "elseif", "elsif", "when"});
}

std::vector<Span> indirect_names(Span sql, Dialect dialect) {
  std::vector<Span> names;
  for (Cursor words(sql, dialect); !words.at_end(); words.advance()) {
    if (words.previous().any({"identifier", "table"}) && words.is("("))
      names.push_back(words.ahead(words.ahead().is(":") ? 2 : 1).token().span);
  }
  return names;
}

Span section_type(const Outline& outline, const FoundStatement& statement, std::string_view variable) {
  Span type;
  for (Cursor words({statement.span.fragment, 0, statement.span.begin}, outline.dialect); !words.at_end();
       words.advance()) {
    const auto holds_it = [&](const FoundStatement& found) { return found.span.contains(words.token().span); };
    if (!words.token().spells(variable) || !words.previous().any({"declare", ";", "is", "as"}) ||
        std::ranges::any_of(outline.statements, holds_it))
      continue;
    words.advance();
    const uint32_t begin = words.token().span.begin;
    while (!words.at_end() && !words.any({";", ":=", "=", "default"})) words.advance();
    type = words.since(begin);
  }
  return type;
}

}  // namespace mergelint::syntax
