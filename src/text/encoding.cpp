#include "text/encoding.hpp"

#include <utf8.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <iterator>

namespace mergelint {
namespace {

/// Between this machine's byte order and the encoding's, in either direction.
void swap_byte_order(std::u16string& units, Encoding encoding) {
  if ((encoding == Encoding::Utf16Little) == (std::endian::native == std::endian::little)) return;
  for (char16_t& unit : units) unit = static_cast<char16_t>(std::rotl<uint16_t>(unit, 8));
}

}  // namespace

size_t find_invalid_utf8(std::string_view bytes) {
  return static_cast<size_t>(utf8::find_invalid(bytes.begin(), bytes.end()) - bytes.begin());
}

std::string decode(std::string_view bytes, Encoding encoding) {
  if (encoding == Encoding::Utf8 || bytes.empty()) return std::string(bytes);
  std::u16string units(bytes.size() / 2, 0);
  std::memcpy(units.data(), bytes.data(), 2 * units.size());
  swap_byte_order(units, encoding);
  std::string text;
  try {
    utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
  } catch (const utf8::exception&) {
    return text;
  }
  return text;
}

std::string encode(std::string_view text, Encoding encoding) {
  if (encoding == Encoding::Utf8) return std::string(text);
  std::u16string units;
  utf8::utf8to16(text.begin(), text.end(), std::back_inserter(units));
  swap_byte_order(units, encoding);
  return {reinterpret_cast<const char*>(units.data()), 2 * units.size()};
}

size_t encoded_size(std::string_view text, Encoding encoding) {
  if (encoding == Encoding::Utf8) return text.size();
  const auto pairs = std::ranges::count_if(text, [](char c) { return static_cast<unsigned char>(c) >= 0xF0; });
  return 2 * (count_code_points(text) + static_cast<size_t>(pairs));
}

size_t count_code_points(std::string_view text) {
  return text.size() - static_cast<size_t>(std::ranges::count_if(text, is_continuation_byte));
}

void append_utf8(std::string& text, char32_t code_point) {
  const bool exists = code_point < 0xD800 || (code_point > 0xDFFF && code_point <= 0x10FFFF);
  utf8::append(exists ? code_point : U'\uFFFD', std::back_inserter(text));
}

}  // namespace mergelint
