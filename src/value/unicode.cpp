#include "value/unicode.hpp"

#include <nettle/base16.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>

#include "text/ascii.hpp"
#include "text/encoding.hpp"
#include "value/budget.hpp"

namespace mergelint {
namespace {

bool is_seven_bit(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return static_cast<unsigned char>(byte) < 0x80U; });
}

std::string map_characters(std::string_view text, int32_t (*map)(int32_t)) {
  std::string result;
  for (const std::string_view character : split_characters(text)) {
    const std::optional<std::string> mapped = character_of(map(first_code_point(character)));
    result += mapped ? *mapped : character;
  }
  return result;
}

}  // namespace

int64_t character_count(std::string_view text) { return static_cast<int64_t>(count_code_points(text)); }

std::string_view first_characters(std::string_view text, int64_t count) {
  if (count <= 0) return {};
  for (size_t at = 1; at < text.size(); ++at) {
    if (!is_continuation_byte(text[at]) && --count == 0) return text.substr(0, at);
  }
  return text;
}

std::string_view skip_characters(std::string_view text, int64_t count) {
  return text.substr(first_characters(text, count).size());
}

std::vector<std::string_view> split_characters(std::string_view text) {
  spend(16 * text.size());
  std::vector<std::string_view> characters;
  while (!text.empty()) {
    characters.push_back(first_characters(text, 1));
    text.remove_prefix(characters.back().size());
  }
  return characters;
}

int32_t first_code_point(std::string_view text) {
  int32_t code_point = 0;
  if (text.empty()) return code_point;
  utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), static_cast<utf8proc_ssize_t>(text.size()),
                   &code_point);
  return code_point;
}

std::optional<std::string> character_of(int64_t code_point) {
  const auto narrow = static_cast<int32_t>(code_point);
  if (narrow != code_point || !utf8proc_codepoint_valid(narrow)) return std::nullopt;
  std::string text;
  append_utf8(text, static_cast<char32_t>(narrow));
  return text;
}

std::string upper_case(std::string_view text) {
  return is_seven_bit(text) ? to_upper(text) : map_characters(text, utf8proc_toupper);
}

std::string lower_case(std::string_view text) {
  return is_seven_bit(text) ? to_lower(text) : map_characters(text, utf8proc_tolower);
}

std::string_view without_trailing_blanks(std::string_view text) {
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::string to_hexadecimal(std::string_view bytes) {
  std::string result(2 * bytes.size(), '\0');
  base16_encode_update(result.data(), bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data()));
  return result;
}

std::optional<std::string> from_hexadecimal(std::string_view digits) {
  if (digits.size() % 2 != 0) return std::nullopt;
  std::string bytes;
  for (size_t at = 0; at < digits.size(); at += 2) {
    const char* pair = &digits[at];
    unsigned char byte = 0;
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) return std::nullopt;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace mergelint
