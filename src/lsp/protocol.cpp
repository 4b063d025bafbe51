#include "lsp/protocol.hpp"

#include <charconv>

#include "text/source_file.hpp"

namespace mergelint::lsp {
std::optional<std::string> path_of_uri(std::string_view uri) {
  constexpr std::string_view scheme = "file://";
  if (!uri.starts_with(scheme)) return std::nullopt;
  uri.remove_prefix(std::min(uri.find('/', scheme.size()), uri.size()));
  std::string path;
  for (size_t at = 0; at < uri.size(); ++at) {
    unsigned byte = 0;
    const bool is_escape = uri[at] == '%' && at + 2 < uri.size() &&
                           std::from_chars(&uri[at + 1], uri.data() + at + 3, byte, 16).ptr == uri.data() + at + 3;
    path += is_escape ? static_cast<char>(byte) : uri[at];
    at += is_escape ? 2 : 0;
  }
  return path.empty() ? std::nullopt : std::optional(path);
}

Json Positions::position(const SourceFile& file, uint32_t offset) const {
  const std::string_view before = file.text().substr(0, offset);
  size_t column = 0;
  for (const unsigned char byte : before.substr(before.find_last_of("\r\n") + 1)) {
    // A character of four bytes is two units, and a continuation byte is none.
    column += counts_bytes ? 1 : byte >= 0xF0 ? 2 : (byte & 0xC0U) == 0x80 ? 0 : 1;
  }
  return {{"line", file.place(offset, offset).line - 1}, {"character", column}};
}

Json Positions::range(const Place& place) const {
  return {{"start", position(*place.file, place.begin)}, {"end", position(*place.file, place.end)}};
}

}  // namespace mergelint::lsp
