#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace mergelint {

/// What `make` gives for each item, in order.
template <class Range, class Make>
auto transformed(Range&& items, const Make& make) {
  std::vector<std::decay_t<std::invoke_result_t<const Make&, decltype(*items.begin())>>> made;
  if constexpr (requires { items.size(); }) made.reserve(items.size());
  for (auto&& item : items) made.push_back(std::invoke(make, item));
  return made;
}

/// The first item that passes the test; null if none does.
template <class Range, class Test>
auto* find_or_null(Range& items, const Test& test) {
  const auto found = std::ranges::find_if(items, test);
  return found == items.end() ? nullptr : &*found;
}

template <class Item>
std::vector<Item> sorted_unique(std::vector<Item> items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
  return items;
}

}  // namespace mergelint
