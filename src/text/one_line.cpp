#include "text/one_line.hpp"

#include "text/ascii.hpp"
#include "text/encoding.hpp"

namespace mergelint {

std::string on_one_line(std::string_view text, size_t most_bytes) {
  std::string line;
  for (const char c : trim(text)) {
    if (line.size() >= most_bytes && !is_continuation_byte(c)) return line + "...";
    if (!is_space(c)) {
      line += c;
    } else if (line.back() != ' ') {
      line += ' ';
    }
  }
  return line;
}

}  // namespace mergelint
