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

/// A reference to a row in place, in a partition or among Rows.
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
  /// There is at least one row.
  Partition(std::span<const RowRef> rows, size_t width);
  /// `count` rows from `first` on, numbered from `first_id`.
  Partition(const Rows& rows, size_t first, size_t count, RowId first_id);

  size_t size() const { return ids_.size(); }
  std::span<const Value> column(size_t index) const { return {cells_.data() + index * size(), size()}; }
  RowRef row(size_t index) const { return {cells_.data() + index, size(), ids_[index]}; }
  ColumnSummary summary(size_t index) const { return summaries_.empty() ? summarise(index) : summaries_[index]; }

 private:
  template <class RowAt>
  void fill(size_t width, const RowAt& row_at);
  ColumnSummary summarise(size_t index) const;

  /// One whole column after another.
  Counted<Value> cells_;
  Counted<RowId> ids_;
  /// Empty for a small partition, whose summaries are computed on demand.
  Counted<ColumnSummary> summaries_;
};

/// A partition as one version of a table holds it.
struct StoredPartition {
  std::shared_ptr<const Partition> data;
  /// The deletion vector; null while no row is marked.
  std::shared_ptr<const std::vector<bool>> deleted;

  bool operator==(const StoredPartition&) const = default;
  bool is_live(size_t row) const { return !deleted || !(*deleted)[row]; }
  size_t live_rows() const;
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
  /// Cuts the rows into new partitions, in order, and gives them the next ids.
  void append(const Rows& rows, size_t partition_rows = default_partition_rows);
};
using VersionPtr = std::shared_ptr<const TableVersion>;

/// Cuts rows into new partitions, in order.
void append_partitions(std::vector<StoredPartition>& partitions, std::span<const RowRef> rows, size_t width,
                       size_t partition_rows);

}  // namespace mergelint::engine
