#pragma once

#include <vector>

#include "engine/rows.hpp"

namespace mergelint::verify {

inline std::vector<Value> copy_of(engine::Row row) { return {row.begin(), row.end()}; }

/// Without `count` rows from `first` on.
inline engine::Rows without_rows(const engine::Rows& rows, size_t first, size_t count = 1) {
  engine::Rows kept(rows.width());
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i < first || i >= first + count) kept.add(rows[i]);
  }
  return kept;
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
