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

/// A row where it lies, in a partition or among Rows.
struct RowRef {
  const Value* first = nullptr;
  size_t stride = 1;
  RowId id = 0;

  const Value& operator[](size_t column) const { return first[column * stride]; }
  void copy_to(std::span<Value> row) const;
};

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
  RowRef row(size_t index) const { return {cells_.data() + index, size(), ids_[index]}; }
  const ColumnSummary& summary(size_t index) const { return summaries_[index]; }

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
  size_t live_rows() const;
  void append_live_rows(std::vector<RowRef>& rows) const;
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

/// Cuts rows into new partitions, in order.
void append_partitions(std::vector<StoredPartition>& partitions, std::span<const RowRef> rows, size_t width,
                       size_t partition_rows);

}  // namespace mergelint::engine
