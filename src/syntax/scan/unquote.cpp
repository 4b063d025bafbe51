#include "syntax/scan/unquote.hpp"

#include <charconv>

#include "text/encoding.hpp"

namespace mergelint::syntax {
namespace {

struct Escape {
  size_t size = 0;
  std::string meaning;
};

/// Reads an escape's code point: up to `most` digits after `skipped` characters.
Escape numeric_escape(std::string_view text, size_t skipped, size_t most, int base) {
  const std::string_view digits = text.substr(skipped, most);
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc()) return {2, {text[1]}};
  Escape escape{skipped + static_cast<size_t>(end - digits.data()), {}};
  append_utf8(escape.meaning, value);
  return escape;
}

Escape backslash_escape(std::string_view text, const Escapes& escapes) {
  const char c = text[1];
  const auto is_in = [c](std::string_view characters) { return characters.find(c) != std::string_view::npos; };
  if (is_in(escapes.letters)) {
    if (is_in("xX")) return numeric_escape(text, 2, 2, 16);
    if (is_in("uU")) return numeric_escape(text, 2, c == 'u' ? 4 : 8, 16);
    return {2, {"\a\b\f\n\r\t\v\x1A"[std::string_view("abfnrtvZ").find(c)]}};
  }
  if (c >= '0' && c <= '7') return numeric_escape(text, 1, 3, 8);
  if (is_in(escapes.kept) || (escapes.keeps_unknown && !is_in("\\'\"`\r\n"))) return {};
  return {2, {c}};
}

/// Calls `plain(span)` for each run without escapes, and `escaped(meaning, span)` for each escape.
template <class Plain, class Escaped>
void for_each_run(const QuotedText& quoted, Plain plain, Escaped escaped) {
  const std::string_view text = quoted.inside.text();
  const Quoting& quoting = quoted.quoting;
  size_t done = 0;
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    Escape escape;
    if (text[at] == '\\' && quoting.backslashes) {
      escape = backslash_escape(text.substr(at), quoted.escapes);
    } else if (quoting.doubles && text[at] == quoting.closer.front() && text[at + 1] == text[at]) {
      escape = {2, {text[at]}};
    }
    if (escape.size == 0) continue;
    plain(quoted.inside.part(done, at));
    done = at + escape.size;
    escaped(escape.meaning, quoted.inside.part(at, done));
    at = done - 1;
  }
  plain(quoted.inside.part(done));
}

}  // namespace

std::string unquote(const QuotedText& quoted) {
  std::string value;
  for_each_run(
      quoted, [&](Span run) { value += run.text(); }, [&](std::string_view meaning, Span) { value += meaning; });
  return value;
}

void unquote(const QuotedText& quoted, FragmentBuilder& builder) {
  for_each_run(
      quoted, [&](Span run) { builder.copy(run); },
      [&](std::string_view meaning, Span sequence) { builder.unescape(meaning, sequence); });
}

}  // namespace mergelint::syntax
