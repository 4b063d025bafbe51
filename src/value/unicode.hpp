#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// SQL's view of UTF-8 text, in which a character is a code point.
namespace mergelint {

int64_t character_count(std::string_view text);
/// All of the text if it is shorter; nothing if `count` is not positive.
std::string_view first_characters(std::string_view text, int64_t count);
std::string_view skip_characters(std::string_view text, int64_t count);
std::vector<std::string_view> split_characters(std::string_view text);

/// 0 for an empty text.
int32_t first_code_point(std::string_view text);
/// Nullopt if there is no such character.
std::optional<std::string> character_of(int64_t code_point);

/// Character by character, so that the length stays.
std::string upper_case(std::string_view text);
std::string lower_case(std::string_view text);

std::string_view without_trailing_blanks(std::string_view text);

std::string to_hexadecimal(std::string_view bytes);
std::optional<std::string> from_hexadecimal(std::string_view digits);

}  // namespace mergelint
