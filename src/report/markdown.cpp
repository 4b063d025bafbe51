#include "report/markdown.hpp"

#include <fmt/core.h>

#include <utility>

#include "report/terminal.hpp"
#include "text/ascii.hpp"
#include "text/split.hpp"

namespace mergelint::report {
namespace {

bool is_plain_word(std::string_view word) {
  const auto is_plain = [&](size_t at) {
    const char c = word[at];
    if (c == '.') return at > 0 && is_digit(word[at - 1]) && at + 1 < word.size() && is_digit(word[at + 1]);
    return is_letter(c) || is_digit(c) || std::string_view(",'%-()").find(c) != std::string_view::npos;
  };
  for (size_t at = 0; at < word.size(); ++at) {
    if (!is_plain(at)) return false;
  }
  return true;
}

}  // namespace

std::string markdown_code(std::string_view text) {
  const std::string shown = printable(text);
  if (shown.empty()) return {};
  // Renderers disagree on these inside a code span in a table, and agree on entities.
  if (shown.find_first_of("`|\\<>&[") == std::string::npos) return fmt::format("`{}`", shown);
  return fmt::format("<code>{}</code>", escaped(shown, "`|\\<>&[]*_~!@#$:.", "&#{};"));
}

std::string markdown_prose(std::string_view text) {
  std::string prose;
  std::string code;
  const auto add = [&](std::string_view word) {
    if (!word.empty()) prose.append(prose.empty() ? "" : " ").append(word);
  };
  for (const std::string_view word : split(text, " \r\n")) {
    const std::string_view core = word.substr(0, word.find_last_not_of(".,;:") + 1);
    const bool is_plain = is_plain_word(core);
    if (!is_plain) code.append(code.empty() ? "" : " ").append(core);
    if (!is_plain && core.size() == word.size()) continue;
    add(markdown_code(std::exchange(code, {})));
    if (is_plain) add(core);
    prose += word.substr(core.size());
  }
  add(markdown_code(code));
  return prose;
}

}  // namespace mergelint::report
