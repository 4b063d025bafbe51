#include "engine/storage.hpp"

#include <algorithm>

namespace mergelint::engine {
namespace {

constexpr size_t few_rows = 8;

}  // namespace

void RowRef::copy_to(std::span<Value> row) const {
  for (size_t column = 0; column < row.size(); ++column) row[column] = (*this)[column];
}

Partition::Partition(std::span<const RowRef> rows, size_t width) : ids_(rows.size()) {
  fill(width, [&](size_t row) { return rows[row]; });
}

Partition::Partition(const Rows& rows, size_t first, size_t count, RowId first_id) : ids_(count) {
  fill(rows.width(), [&](size_t row) { return RowRef{rows[first + row].data(), 1, first_id + row}; });
}

template <class RowAt>
void Partition::fill(size_t width, const RowAt& row_at) {
  const size_t count = size();
  spend(count * (4 + 4 * width));
  for (size_t row = 0; row < count; ++row) ids_[row] = row_at(row).id;
  cells_.reserve(count * width);
  for (size_t index = 0; index < width; ++index) {
    for (size_t row = 0; row < count; ++row) cells_.push_back(row_at(row)[index]);
  }
  if (count <= few_rows) return;
  summaries_.reserve(width);
  for (size_t index = 0; index < width; ++index) summaries_.push_back(summarise(index));
}

ColumnSummary Partition::summarise(size_t index) const {
  size_t nulls = 0;
  const Value* least = nullptr;
  const Value* greatest = nullptr;
  for (const Value& value : column(index)) {
    if (value.is_null()) {
      ++nulls;
    } else if (!least) {
      least = greatest = &value;
    } else if (compare(value, *least) < 0) {
      least = &value;
    } else if (compare(value, *greatest) > 0) {
      greatest = &value;
    }
  }
  return least ? ColumnSummary{*least, *greatest, nulls} : ColumnSummary{.nulls = nulls};
}

size_t StoredPartition::live_rows() const {
  return deleted ? static_cast<size_t>(std::ranges::count(*deleted, false)) : data->size();
}

size_t TableVersion::row_count() const {
  size_t count = 0;
  for (const StoredPartition& partition : partitions) count += partition.live_rows();
  return count;
}

Rows TableVersion::rows() const {
  Rows result(width, row_count());
  size_t next = 0;
  for (const StoredPartition& partition : partitions) {
    for (size_t row = 0; row < partition.data->size(); ++row) {
      if (partition.is_live(row)) partition.data->row(row).copy_to(result.edit(next++));
    }
  }
  return result;
}

void TableVersion::append(const Rows& rows, size_t partition_rows) {
  for (size_t first = 0, count = 0; first < rows.size(); first += count) {
    count = std::min(partition_rows, rows.size() - first);
    partitions.push_back({std::make_shared<const Partition>(rows, first, count, next_row_id)});
    next_row_id += count;
  }
}

void append_partitions(std::vector<StoredPartition>& partitions, std::span<const RowRef> rows, size_t width,
                       size_t partition_rows) {
  while (!rows.empty()) {
    const size_t count = std::min(partition_rows, rows.size());
    partitions.push_back({std::make_shared<const Partition>(rows.first(count), width)});
    rows = rows.subspan(count);
  }
}

}  // namespace mergelint::engine
