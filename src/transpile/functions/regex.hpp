#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "dialect/dialect.hpp"

/// Regular expressions and their replacements, from one engine's notation to another's. All throw SqlError.
namespace mergelint::transpile {

struct Regex {
  std::string text;
  int groups = 0;
  /// It has a `|`, anywhere or outside all brackets.
  bool has_choice = false;
  bool has_outer_choice = false;
};

/// Only what both engines read alike, or can be spelled so, is taken. With `only_group`, no other group captures.
Regex respell_regex(std::string_view pattern, Dialect from, Dialect to, std::optional<int> only_group = std::nullopt);
std::string respell_replacement(std::string_view replacement, Dialect from, Dialect to);
/// `$`, but for Java, where that also matches before a final line break.
std::string_view end_of_text(Dialect dialect);
/// How a replacement refers to the group.
std::string group_reference(int group, Dialect dialect);

}  // namespace mergelint::transpile
