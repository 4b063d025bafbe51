#pragma once

#include <vector>

#include "engine/storage.hpp"

namespace mergelint::engine {

/// Where a row lies in a table version.
struct RowPlace {
  uint32_t partition = 0;
  uint32_t row = 0;
  bool operator==(const RowPlace&) const = default;
};

/// What a statement does to its target, before any of it is stored.
struct Change {
  static constexpr size_t no_row = SIZE_MAX;

  /// A row that is deleted, or replaced by the row of `updated` at `replacement`.
  struct Removal {
    RowPlace place;
    size_t replacement = no_row;
  };
  /// In the table's order. A place is listed twice where an engine lets two clauses act on one row.
  Counted<Removal> removals;
  Rows updated;
  Rows inserted;
  /// All the old rows go.
  bool overwrites = false;

  void reset(size_t width) {
    removals.clear();
    updated.reset(width);
    inserted.reset(width);
    overwrites = false;
  }
};

}  // namespace mergelint::engine
