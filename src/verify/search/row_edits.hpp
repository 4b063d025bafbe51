#pragma once

#include <algorithm>
#include <vector>

#include "engine/rows.hpp"

namespace mergelint::verify {

inline std::vector<Value> copy_of(engine::Row row) { return {row.begin(), row.end()}; }

inline std::vector<Value> sorted_column(const engine::Rows& rows, size_t column) {
  std::vector<Value> values(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) values[row] = rows[row][column];
  std::ranges::sort(values, engine::is_less);
  return values;
}

/// Without `count` rows from `first` on.
inline engine::Rows without_rows(const engine::Rows& rows, size_t first, size_t count = 1) {
  engine::Rows kept(rows.width());
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i < first || i >= first + count) kept.add(rows[i]);
  }
  return kept;
}

/// The rows that `other` lacks, each as often as it lacks them.
inline engine::Rows rows_not_in(const engine::Rows& rows, const engine::Rows& other) {
  engine::Rows own(rows.width());
  std::vector<bool> taken(other.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    size_t twin = 0;
    while (twin < other.size() && (taken[twin] || engine::compare_rows(rows[row], other[twin]) != 0)) ++twin;
    if (twin < other.size()) {
      taken[twin] = true;
    } else {
      own.add(rows[row]);
    }
  }
  return own;
}

/// With `row` at `index`, which may be the end.
inline engine::Rows with_row(const engine::Rows& rows, size_t index, engine::Row row) {
  engine::Rows more(rows.width());
  for (size_t i = 0; i <= rows.size(); ++i) {
    if (i == index) more.add(row);
    if (i < rows.size()) more.add(rows[i]);
  }
  return more;
}

}  // namespace mergelint::verify
