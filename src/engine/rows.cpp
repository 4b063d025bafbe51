#include "engine/rows.hpp"

#include <algorithm>

namespace mergelint::engine {
namespace {

std::vector<Row> sorted(const Rows& rows) {
  std::vector<Row> result(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) result[i] = rows[i];
  std::ranges::sort(result, [](Row a, Row b) { return compare_rows(a, b) < 0; });
  return result;
}

}  // namespace

int compare_rows(Row a, Row b) {
  if (a.size() != b.size()) return a.size() < b.size() ? -1 : 1;
  for (size_t i = 0; i < a.size(); ++i) {
    if (const int order = compare(a[i], b[i])) return order;
  }
  return 0;
}

uint64_t hash_row(Row row) {
  uint64_t result = 0;
  for (const Value& value : row) result = hash_combine(result, value);
  return result;
}

bool same_rows_in_order(const Rows& a, const Rows& b) {
  if (a.size() != b.size()) return false;
  for (size_t i = 0; i < a.size(); ++i) {
    if (compare_rows(a[i], b[i]) != 0) return false;
  }
  return true;
}

bool same_rows(const Rows& a, const Rows& b) {
  if (a.size() != b.size()) return false;
  return same_rows_in_order(a, b) ||
         std::ranges::equal(sorted(a), sorted(b), [](Row x, Row y) { return compare_rows(x, y) == 0; });
}

}  // namespace mergelint::engine
