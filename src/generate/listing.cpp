#include "generate/listing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace mergelint::generate {

std::string listing(const std::vector<std::string>& items, std::string_view last_word) {
  constexpr size_t most = 30;
  if (items.size() < 2) return items.empty() ? "" : items.front();
  const size_t shown = std::min(items.size() - 1, most);
  const std::string last = items.size() > most + 1 ? fmt::format("{} more", items.size() - most) : items.back();
  return fmt::format("{} {} {}", fmt::join(std::span(items).first(shown), ", "), last_word, last);
}

}  // namespace mergelint::generate
