#pragma once

#include <array>
#include <string_view>

#include "dialect/lexicon.hpp"
#include "text/ascii.hpp"

namespace mergelint::syntax {

constexpr bool is_name_start(char c) { return is_letter(c) || c == '_'; }
inline constexpr auto name_parts = [] {
  std::array<bool, 256> table{};
  for (char c = 0; c < 127; ++c) table[static_cast<unsigned char>(c)] = is_name_start(c) || is_digit(c);
  return table;
}();
constexpr bool is_name_part(char c) { return name_parts[static_cast<unsigned char>(c)]; }
constexpr bool may_open_placeholder(char c) { return c == '{' || c == '$' || c == '&' || c == '%' || c == '<'; }

/// The size of the template placeholder that starts at `at`, or 0:
/// {{ x }}, ${x}, $(x), &x, &{x}, {x}, %s, %(x)s, <% x %>.
size_t placeholder_size(std::string_view text, size_t at, const Lexicon& lexicon);

/// The same inside quotes, where forms that ordinary text holds too (LIKE '%s', 'R&D', '{1,2}') do not count.
size_t quoted_placeholder_size(std::string_view text, size_t at, const Lexicon& lexicon);

}  // namespace mergelint::syntax
