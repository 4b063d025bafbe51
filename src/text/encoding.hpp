#pragma once

#include <string>
#include <string_view>

namespace mergelint {

/// What a file's byte order mark names. A file without one is `Utf8`: its bytes are taken as they are, valid or not.
enum class Encoding { Utf8, Utf16Little, Utf16Big };

/// The offset of the first byte that is not valid UTF-8, or the size if there is none.
size_t find_invalid_utf8(std::string_view bytes);
inline bool is_utf8(std::string_view bytes) { return find_invalid_utf8(bytes) == bytes.size(); }

/// To UTF-8. Invalid UTF-16 ends the text early.
std::string decode(std::string_view bytes, Encoding encoding);
/// From UTF-8, which must be valid if the encoding is another.
std::string encode(std::string_view text, Encoding encoding);
/// How many bytes decoded text took in its file. The text may begin and end inside a character.
size_t encoded_size(std::string_view text, Encoding encoding);

constexpr bool is_continuation_byte(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }
size_t count_code_points(std::string_view text);
/// Appends U+FFFD for a number that is no character's.
void append_utf8(std::string& text, char32_t code_point);

}  // namespace mergelint
