#include "project/index/load_signs.hpp"

#include <algorithm>
#include <optional>

#include "syntax/outline/merge_text.hpp"
#include "text/ascii.hpp"
#include "text/split.hpp"

namespace mergelint::project {
namespace {

/// Whether the test holds of the text before and after any place where the word stands.
template <class Test>
bool says_with(std::string_view text, std::string_view word, const Test& test) {
  for (size_t at = 0, found = 0; (found = find_ignoring_case(text.substr(at), word)) != std::string_view::npos;) {
    at += found + word.size();
    if (test(text.substr(0, at - word.size()), text.substr(at))) return true;
  }
  return false;
}

/// As says_with(), but not where the word goes on, as in `updated_at`.
template <class Test>
bool says_keyword(std::string_view text, std::string_view word, const Test& test) {
  return says_with(text, word, [&](std::string_view, std::string_view after) {
    return !after.empty() && !is_letter(after[0]) && after[0] != '_' && test(after);
  });
}

/// Whether `second` follows `first`, with nothing between them but what may part two words in a program's string.
bool says_in_turn(std::string_view text, std::string_view first, std::string_view second) {
  return says_with(text, first, [&](std::string_view, std::string_view after) {
    size_t at = 0;
    while (at < after.size() &&
           (is_space(after[at]) || std::string_view("\\'\"+,").find(after[at]) != std::string_view::npos))
      at += after[at] == '\\' ? 2 : 1;
    return at > 0 && at < after.size() && equals_ignoring_case(after.substr(at, second.size()), second);
  });
}

/// The text up to its first semicolon, if every dialect ends a statement there, and no template can add to it.
std::optional<std::string_view> plain_statement(std::string_view text) {
  constexpr size_t longest = 2000;
  const size_t end = text.substr(0, longest).find(';');
  const std::string_view statement = text.substr(0, end);
  const auto is_plain = [](char c) {
    return is_letter(c) || is_digit(c) || is_space(c) ||
           std::string_view("_.,()'=<>+-*|:!").find(c) != std::string_view::npos;
  };
  const bool is_whole = end != std::string_view::npos && std::ranges::all_of(statement, is_plain) &&
                        std::ranges::count(statement, '\'') % 2 == 0 &&
                        statement.find("--") == std::string_view::npos &&
                        statement.find("''") == std::string_view::npos;
  return is_whole ? std::optional(statement) : std::nullopt;
}

bool may_update_from(std::string_view after) {
  const std::optional<std::string_view> update = plain_statement(after);
  return !update || syntax::has_word(*update, "from");
}

bool may_insert_or(std::string_view after) {
  return !equals_ignoring_case(trim(after.substr(0, 8)).substr(0, 4), "into");
}

/// Whether an INSERT after this DELETE may be into the same table.
bool may_insert_again(std::string_view after) {
  const std::optional<std::string_view> deletion = plain_statement(after);
  const auto words = split(deletion.value_or(""), " \t\r\n");
  if (words.size() < 3 || !equals_ignoring_case(words[0], "from") || !equals_ignoring_case(words[2], "where"))
    return true;
  return says_keyword(after, "insert", [&](std::string_view insert) {
    constexpr size_t longest_head = 200;
    const auto head = split(insert.substr(0, longest_head), " \t\r\n(");
    const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '.'; };
    return head.size() < 3 || !equals_ignoring_case(head[0], "into") || equals_ignoring_case(head[1], words[1]) ||
           !std::ranges::all_of(head[1], is_plain) || !std::ranges::all_of(words[1], is_plain) ||
           head[1].ends_with('.') || head[2].starts_with('.') || equals_ignoring_case(head[1], "table") ||
           equals_ignoring_case(head[1], "identifier");
  });
}

}  // namespace

bool may_host_load(std::string_view text) {
  const auto starts_clause = [&](std::string_view before, std::string_view) {
    constexpr size_t longest_gap = 40;
    before.remove_prefix(before.size() - std::min(before.size(), longest_gap));
    return says(before, "when") || says(before, "not");
  };
  const auto starts_update = [](std::string_view, std::string_view after) {
    constexpr size_t longest_target = 300;
    constexpr size_t most_words = 8;
    if (after.empty() || (!is_space(after[0]) && after[0] != '\\')) return false;
    const size_t set = syntax::find_word(after.substr(0, longest_target), "set");
    if (set == std::string_view::npos) return false;
    const std::string_view target = after.substr(0, set);
    return split(target, " \t\r\n").size() <= most_words || target.find("--") != std::string_view::npos ||
           target.find("/*") != std::string_view::npos;
  };
  if (says(text, "merge") && (says_in_turn(text, "merge", "into") || says_with(text, "matched", starts_clause)))
    return true;
  if (says(text, "insert") &&
      ((says(text, "conflict") && says_in_turn(text, "on", "conflict")) || says_in_turn(text, "insert", "or") ||
       (says(text, "delete") && says_in_turn(text, "insert", "into"))))
    return true;
  return says_with(text, "update", starts_update);
}

bool may_hold_other_load(std::string_view text, const Words& words) {
  // Each DELETE is compared with every later INSERT.
  constexpr size_t longest_paired = 65536;
  if (words.may_hold_any({"update"}) && words.may_hold_any({"from"}) && says_keyword(text, "update", may_update_from))
    return true;
  if (!words.may_hold_any({"insert"})) return false;
  return words.may_hold_any({"conflict"}) ||
         (words.may_hold_any({"replace", "ignore"}) && says_keyword(text, "insert", may_insert_or)) ||
         (words.may_hold_any({"delete"}) &&
          (text.size() > longest_paired || says_keyword(text, "delete", may_insert_again)));
}

}  // namespace mergelint::project
