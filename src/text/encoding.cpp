#include "text/encoding.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace mergelint {
namespace {

constexpr char32_t replacement_character = 0xFFFD;
constexpr char32_t last_code_point = 0x10FFFF;

/// Bytes 0x80 to 0x9F. The five that have no character keep their number, so that every file can be written back.
constexpr std::array<char32_t, 32> windows_1252_extras = {
    0x20AC, 0x81,   0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
    0x2039, 0x0152, 0x8D,   0x017D, 0x8F,   0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x9D,   0x017E, 0x0178};

char32_t byte_at(std::string_view bytes, size_t at) { return static_cast<unsigned char>(bytes[at]); }
bool is_surrogate(char32_t c) { return c >= 0xD800 && c <= 0xDFFF; }

/// Reads the code point at `at` and steps over it; nothing if the bytes there are not UTF-8.
std::optional<char32_t> read_utf8(std::string_view text, size_t& at) {
  const char32_t lead = byte_at(text, at++);
  if (lead < 0x80) return lead;
  if (lead < 0xC2 || lead > 0xF4) return std::nullopt;
  const size_t following = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
  char32_t c = lead & (0x3FU >> following);
  for (size_t i = 0; i < following; ++i, ++at) {
    if (at == text.size() || !is_continuation_byte(text[at])) return std::nullopt;
    c = c << 6U | (byte_at(text, at) & 0x3FU);
  }
  constexpr std::array<char32_t, 4> smallest = {0, 0x80, 0x800, 0x10000};
  if (c < smallest[following] || c > last_code_point || is_surrogate(c)) return std::nullopt;
  return c;
}

/// SQL is mostly ASCII, so in UTF-16 one byte of most pairs is zero, and always the same one.
std::optional<Encoding> guess_utf16(std::string_view bytes) {
  const size_t pairs = std::min<size_t>(bytes.size(), 2048) / 2;
  if (bytes.substr(0, 2 * pairs).find('\0') == std::string_view::npos) return std::nullopt;
  size_t first = 0;
  size_t second = 0;
  for (size_t i = 0; i < pairs; ++i) {
    if (bytes[2 * i] == 0) ++first;
    if (bytes[2 * i + 1] == 0) ++second;
  }
  if (second * 4 > pairs && first * 8 < second) return Encoding::Utf16Little;
  if (first * 4 > pairs && second * 8 < first) return Encoding::Utf16Big;
  return std::nullopt;
}

std::string decode_utf16(std::string_view bytes, bool little) {
  const auto unit = [&](size_t at) {
    return byte_at(bytes, little ? at : at + 1) | byte_at(bytes, little ? at + 1 : at) << 8U;
  };
  std::string text;
  text.reserve(bytes.size() / 2);
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t c = unit(at);
    if ((c & 0xFC00U) == 0xD800 && at + 3 < bytes.size() && (unit(at + 2) & 0xFC00U) == 0xDC00) {
      at += 2;
      c = 0x10000 + ((c & 0x3FFU) << 10U | (unit(at) & 0x3FFU));
    }
    append_utf8(text, c);
  }
  return text;
}

void append_utf16(std::string& bytes, char32_t c, bool little) {
  const auto unit = [&](char32_t value) {
    bytes += static_cast<char>(little ? value : value >> 8U);
    bytes += static_cast<char>(little ? value >> 8U : value);
  };
  if (c < 0x10000) {
    unit(c);
  } else {
    unit(0xD800 | (c - 0x10000) >> 10U);
    unit(0xDC00 | (c & 0x3FFU));
  }
}

std::optional<char> to_windows_1252(char32_t c) {
  if (c < 0x80 || (c >= 0xA0 && c <= 0xFF)) return static_cast<char>(c);
  const auto* found = std::find(windows_1252_extras.begin(), windows_1252_extras.end(), c);
  if (found == windows_1252_extras.end()) return std::nullopt;
  return static_cast<char>(0x80 + (found - windows_1252_extras.begin()));
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  for (size_t at = 0; at < bytes.size();) {
    uint64_t eight = 0;
    if (at + sizeof eight <= bytes.size()) {
      std::memcpy(&eight, bytes.data() + at, sizeof eight);
      if ((eight & 0x8080808080808080U) == 0) {
        at += sizeof eight;
        continue;
      }
    }
    if (!read_utf8(bytes, at)) return false;
  }
  return true;
}

SavedForm detect_form(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return {Encoding::Utf16Little, 2};
  if (bytes.starts_with("\xFE\xFF")) return {Encoding::Utf16Big, 2};
  const size_t bom_size = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  if (const auto utf16 = guess_utf16(bytes); utf16 && bom_size == 0) return {*utf16, 0};
  return {is_utf8(bytes) ? Encoding::Utf8 : Encoding::Windows1252, bom_size};
}

std::string decode(std::string_view bytes, Encoding encoding) {
  if (encoding == Encoding::Utf8) return std::string(bytes);
  if (encoding != Encoding::Windows1252) return decode_utf16(bytes, encoding == Encoding::Utf16Little);
  std::string text;
  text.reserve(bytes.size());
  for (size_t at = 0; at < bytes.size(); ++at) {
    const char32_t byte = byte_at(bytes, at);
    append_utf8(text, byte >= 0x80 && byte < 0xA0 ? windows_1252_extras[byte - 0x80] : byte);
  }
  return text;
}

std::optional<std::string> encode(std::string_view text, Encoding encoding) {
  std::string bytes;
  for (size_t at = 0; at < text.size();) {
    const auto c = read_utf8(text, at);
    if (!c) return std::nullopt;
    if (encoding == Encoding::Utf8) {
      append_utf8(bytes, *c);
    } else if (encoding != Encoding::Windows1252) {
      append_utf16(bytes, *c, encoding == Encoding::Utf16Little);
    } else if (const auto byte = to_windows_1252(*c)) {
      bytes += *byte;
    } else {
      return std::nullopt;
    }
  }
  return bytes;
}

size_t encoded_size(std::string_view text, Encoding encoding) {
  if (encoding == Encoding::Utf8) return text.size();
  if (encoding == Encoding::Windows1252) return count_code_points(text);
  const auto pairs = std::ranges::count_if(text, [](char c) { return static_cast<unsigned char>(c) >= 0xF0; });
  return 2 * (count_code_points(text) + static_cast<size_t>(pairs));
}

size_t count_code_points(std::string_view text) {
  return text.size() - static_cast<size_t>(std::ranges::count_if(text, is_continuation_byte));
}

void append_utf8(std::string& text, char32_t code_point) {
  const char32_t c = code_point > last_code_point || is_surrogate(code_point) ? replacement_character : code_point;
  if (c < 0x80) {
    text += static_cast<char>(c);
    return;
  }
  unsigned following = c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xFF80U >> following | c >> 6 * following);
  while (following-- > 0) text += static_cast<char>(0x80U | (c >> 6 * following & 0x3FU));
}

}  // namespace mergelint
