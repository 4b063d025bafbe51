#pragma once

#include <string_view>

namespace mergelint {

/// Whether `word` is one of the items of `list`.
constexpr bool is_listed(std::string_view list, std::string_view word, char separator = ' ') {
  if (word.empty() || word.size() > list.size()) return false;
  for (size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == separator) && (end == list.size() || list[end] == separator)) {
      return word.find(separator) == std::string_view::npos;
    }
  }
  return false;
}

}  // namespace mergelint
