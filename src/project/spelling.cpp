#include "project/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"

namespace mergelint::project {
namespace {

constexpr size_t longest_list = 12;

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t replaced = diagonal + (to_lower(letter) == to_lower(b[j]) ? 0 : 1);
      diagonal = std::exchange(row[j + 1], std::min({replaced, row[j] + 1, row[j + 1] + 1}));
    }
  }
  return row.back();
}

/// Empty where none is near. A name that holds the given word is near, as in "pruning" for "pruning-defeated".
std::string_view nearest(std::string_view given, const std::vector<std::string_view>& names) {
  std::string_view best;
  size_t least = std::max<size_t>(1, given.size() / 3) + 1;
  for (const std::string_view name : names) {
    const size_t distance = edit_distance(given, name);
    if (distance < least && distance < given.size()) {
      least = distance;
      best = name;
    }
  }
  if (!best.empty() || given.size() < 4) return best;
  const auto holder =
      std::ranges::find_if(names, [&](std::string_view name) { return name.find(given) != std::string_view::npos; });
  return holder != names.end() ? *holder : best;
}

}  // namespace

std::string unknown_name(std::string_view kind, std::string_view given, const std::vector<std::string_view>& names) {
  std::string start = fmt::format("unknown {} '{}'", kind, given);
  if (const std::string_view near = nearest(given, names); !near.empty()) {
    return fmt::format("{}; did you mean '{}'?", start, near);
  }
  if (names.empty() || names.size() > longest_list) return start;
  return fmt::format("{}; expected one of: {}", start, fmt::join(names, ", "));
}

std::vector<std::string_view> dialect_names() { return transformed(all_dialects(), dialect_name); }

Dialect require_dialect(std::string_view name) {
  if (const auto dialect = find_dialect(name)) return *dialect;
  throw InputError(unknown_name("dialect", name, dialect_names()));
}

}  // namespace mergelint::project
