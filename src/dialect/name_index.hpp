#pragma once

#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "dialect/dialect_set.hpp"
#include "text/split.hpp"

namespace mergelint {

/// Finds the rows of a table by any of their `names`, which are separated by commas. Each row has its `dialects`.
template <class Row>
class NameIndex {
 public:
  explicit NameIndex(std::span<const Row> rows) {
    rows_.reserve(2 * rows.size());
    for (const Row& row : rows) {
      for (const std::string_view name : split(row.names, ",")) rows_[name].push_back(&row);
    }
  }

  /// In the table's order.
  std::span<const Row* const> operator[](std::string_view name) const {
    const auto found = rows_.find(name);
    return found == rows_.end() ? std::span<const Row* const>() : found->second;
  }

  /// The first that is for this engine; null if there is none.
  const Row* find(Dialect dialect, std::string_view name) const {
    for (const Row* row : (*this)[name]) {
      if (dialect_set::contains(row->dialects, dialect)) return row;
    }
    return nullptr;
  }

 private:
  std::unordered_map<std::string_view, std::vector<const Row*>> rows_;
};

}  // namespace mergelint
