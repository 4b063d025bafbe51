#include "syntax/outline/merge_text.hpp"

#include "syntax/outline/classify.hpp"
#include "syntax/scan/placeholder.hpp"

namespace mergelint::syntax {
namespace {

bool may_precede_statement(std::string_view before) {
  const size_t last = before.find_last_not_of(" \t");
  if (last == std::string_view::npos || std::string_view("\r\n;()/}").find(before[last]) != std::string_view::npos)
    return true;
  return last >= 4 && equals_ignoring_case(before.substr(last - 4, 5), "begin");
}

/// Whether a string's closing quote looks like the opening one of the next string, which shows an unclosed quote.
bool closes_like_an_opener(const Cursor& cursor) {
  const std::string_view text = cursor.token().span.text();
  if (text.back() == '$' || text.size() < 3) return false;
  const std::string_view after = cursor.rest().text().substr(text.size());
  if (!after.empty() && is_name_part(after.front())) return true;
  const char first = text[text.find_first_of("'\"`[") + 1];
  const char last = text[text.find_last_not_of(' ', text.size() - 2)];
  const Cursor next = cursor.ahead();
  const bool continues = next.any({"||", "+", ",", ")", ";"});
  return first == ';' || first == ')' || (!continues && (last == '=' || last == '(' || last == ','));
}

}  // namespace

bool mentions(Span text, std::string_view word) { return has_word(text.text(), to_lower(word)); }

size_t find_word(std::string_view text, std::string_view word, size_t from) {
  for (size_t at = from; at + word.size() <= text.size(); ++at) {
    if (to_lower(text[at]) != word.front() || !equals_ignoring_case(text.substr(at, word.size()), word)) continue;
    const size_t end = at + word.size();
    // In undecoded text the word may follow an escape such as \n.
    const bool starts = at == 0 || !is_name_part(text[at - 1]) || (at > 1 && text[at - 2] == '\\');
    if (starts && (end == text.size() || !is_name_part(text[end]))) return at;
  }
  return std::string_view::npos;
}

std::optional<Span> find_merge(Span text, Dialect dialect, bool anywhere) {
  constexpr size_t longest_head = 1024;
  const std::string_view all = text.text();
  for (size_t at = find_word(all, "merge"); at != std::string_view::npos; at = find_word(all, "merge", at + 1)) {
    const bool placed = may_precede_statement(all.substr(0, at));
    if (!placed && !anywhere) continue;
    const Cursor cursor(text.part(at, at + longest_head), dialect);
    if (starts_merge(cursor) && (placed || reaches_when_clause(all.substr(at + 5, longest_head * 64))))
      return cursor.token().span;
  }
  return std::nullopt;
}

bool reaches_when_clause(std::string_view after_keyword) {
  for (size_t at = 0; at < after_keyword.size();) {
    size_t end = at;
    while (end < after_keyword.size() && is_name_part(after_keyword[end])) ++end;
    const std::string_view word = after_keyword.substr(at, end - at);
    if (equals_ignoring_case(word, "matched") || equals_ignoring_case(word, "duplicates")) return true;
    if (equals_ignoring_case(word, "merge") && has_word(after_keyword.substr(end, 12), "into")) return false;
    at = end + 1;
  }
  return false;
}

std::optional<uint32_t> recovery_point(const Cursor& cursor) {
  const Span span = cursor.token().span;
  const std::string_view text = span.text();
  const bool open = cursor.token().kind == TokenKind::Unterminated;
  if (!open && text.find_first_of("\r\n") == std::string_view::npos) return std::nullopt;
  const auto merge = find_merge(span.part(1), cursor.dialect(), open);
  if (!merge) return std::nullopt;
  const std::string_view before = text.substr(0, merge->begin - span.begin);
  // A string may really hold the statement, which a quoted name never does.
  if (cursor.token().kind == TokenKind::String && (trim(before).size() <= 2 || !closes_like_an_opener(cursor)))
    return std::nullopt;
  return span.begin + static_cast<uint32_t>(std::min(before.find(';'), before.size()));
}

}  // namespace mergelint::syntax
