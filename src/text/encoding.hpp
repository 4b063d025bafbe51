#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mergelint {

enum class Encoding { Utf8, Utf16Little, Utf16Big, Windows1252 };

/// How a file was saved.
struct SavedForm {
  Encoding encoding = Encoding::Utf8;
  size_t bom_size = 0;
};

bool is_utf8(std::string_view bytes);
/// Bytes that are neither UTF-16 nor valid UTF-8 are Windows-1252, in which every byte has a meaning.
SavedForm detect_form(std::string_view bytes);

/// To UTF-8. A lone surrogate becomes U+FFFD.
std::string decode(std::string_view bytes, Encoding encoding);
/// From UTF-8; nothing if the encoding lacks one of the characters.
std::optional<std::string> encode(std::string_view text, Encoding encoding);
/// How many bytes decoded text took in its file.
size_t encoded_size(std::string_view text, Encoding encoding);

constexpr bool is_continuation_byte(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }
size_t count_code_points(std::string_view text);
void append_utf8(std::string& text, char32_t code_point);

}  // namespace mergelint
