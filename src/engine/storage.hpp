#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/rows.hpp"

namespace mergelint::engine {

inline constexpr size_t default_partition_rows = 1000;

/// Names one row of a table for as long as it lives, through updates.
using RowId = uint64_t;

/// `min` and `max` leave NULLs out, and are NULL if there is nothing else.
struct ColumnSummary {
  Value min;
  Value max;
  size_t nulls = 0;
};

/// Immutable rows, stored by column.
class Partition {
 public:
  /// `cells` holds one whole column after another.
  Partition(std::vector<Value> cells, std::vector<RowId> ids);

  size_t size() const { return ids_.size(); }
  std::span<const Value> column(size_t index) const { return {cells_.data() + index * size(), size()}; }
  const Value& at(size_t row, size_t index) const { return cells_[index * size() + row]; }
  const ColumnSummary& summary(size_t index) const { return summaries_[index]; }
  RowId id(size_t row) const { return ids_[row]; }
  void copy_row(size_t row, std::span<Value> into) const;

 private:
  std::vector<Value> cells_;
  std::vector<RowId> ids_;
  std::vector<ColumnSummary> summaries_;
};

/// A partition as one version of a table holds it.
struct StoredPartition {
  std::shared_ptr<const Partition> data;
  /// The deletion vector; null while no row is marked.
  std::shared_ptr<const std::vector<bool>> deleted;

  bool operator==(const StoredPartition&) const = default;
  bool is_live(size_t row) const { return !deleted || !(*deleted)[row]; }
};

/// A table at one moment. A change makes a new version, which shares the partitions that it left alone.
struct TableVersion {
  /// The catalog::Table::id.
  std::string id;
  size_t width = 0;
  std::vector<StoredPartition> partitions;
  RowId next_row_id = 0;

  size_t row_count() const;
  Rows rows() const;
};
using VersionPtr = std::shared_ptr<const TableVersion>;

/// Cuts rows into partitions, taking them in `order` (as they are, if it is empty). `ids` is parallel to `rows`.
void append_partitions(std::vector<StoredPartition>& partitions, const Rows& rows, std::span<const RowId> ids,
                       std::span<const uint32_t> order, size_t partition_rows);

}  // namespace mergelint::engine
