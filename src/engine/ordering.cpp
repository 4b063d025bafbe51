#include "engine/ordering.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace mergelint::engine {
namespace {

constexpr size_t most_tied_rows = 16;

}  // namespace

void evaluate_keys(Context& context, std::span<const plan::SortKey> keys, std::span<Value> values) {
  for (size_t i = 0; i < keys.size(); ++i) {
    values[i] = context.key_of(context.evaluate(*keys[i].value), keys[i].value->type);
  }
}

int compare_keys(std::span<const plan::SortKey> keys, Row a, Row b) {
  for (size_t i = 0; i < keys.size(); ++i) {
    if (a[i].is_null() != b[i].is_null()) return a[i].is_null() == keys[i].nulls_first ? -1 : 1;
    if (const int order = compare(a[i], b[i])) return keys[i].descending ? -order : order;
  }
  return 0;
}

void sort_rows(std::span<uint32_t> order, std::span<const plan::SortKey> keys, const Rows& values) {
  const uint64_t cost = (order.size() < 50'000 ? 3 : 12) + 2 * keys.size();
  const auto precedes = [&](uint32_t a, uint32_t b) {
    spend(cost);
    const int by_keys = compare_keys(keys, values[a], values[b]);
    return by_keys != 0 ? by_keys < 0 : a < b;
  };
  if (!std::ranges::is_sorted(order, precedes)) std::ranges::sort(order, precedes);
}

void sort_all_rows(Order& order, std::span<const plan::SortKey> keys, const Rows& values) {
  order.resize(values.size());
  std::iota(order.begin(), order.end(), 0U);
  sort_rows(order, keys, values);
}

void for_each_tie(std::span<const uint32_t> order, std::span<const plan::SortKey> keys, const Rows& values,
                  Callback<void(size_t, size_t)> visit) {
  for (size_t begin = 0, end = 1; begin < order.size(); begin = end++) {
    while (end < order.size() && compare_keys(keys, values[order[begin]], values[order[end]]) == 0) ++end;
    visit(begin, end - begin);
  }
}

void break_tie(Chooser& chooser, std::span<uint32_t> tied, const Rows& rows, size_t places) {
  const auto equal_to = [&](uint32_t a) { return [&, a](uint32_t b) { return compare_rows(rows[a], rows[b]) == 0; }; };
  if (tied.size() < 2 || places == 0 || std::ranges::all_of(tied, equal_to(tied[0]))) return;
  if (tied.size() > most_tied_rows) return chooser.give_up();
  for (; places > 0 && tied.size() > 1; --places, tied = tied.subspan(1)) {
    std::array<size_t, most_tied_rows> options{};
    size_t count = 0;
    for (size_t i = 0; i < tied.size(); ++i) {
      if (std::ranges::none_of(tied.first(i), equal_to(tied[i]))) options[count++] = i;
    }
    std::swap(tied[0], tied[options[chooser.choose(count)]]);
  }
}

}  // namespace mergelint::engine
