#include "engine/storage.hpp"

#include <algorithm>

namespace mergelint::engine {
namespace {

ColumnSummary summarise(std::span<const Value> column) {
  ColumnSummary summary;
  const Value* least = nullptr;
  const Value* greatest = nullptr;
  for (const Value& value : column) {
    if (value.is_null()) {
      ++summary.nulls;
    } else if (!least) {
      least = greatest = &value;
    } else if (compare(value, *least) < 0) {
      least = &value;
    } else if (compare(value, *greatest) > 0) {
      greatest = &value;
    }
  }
  if (least) {
    summary.min = *least;
    summary.max = *greatest;
  }
  return summary;
}

std::shared_ptr<const Partition> make_partition(std::span<const RowRef> rows, size_t width) {
  std::vector<Value> cells;
  cells.reserve(rows.size() * width);
  for (size_t column = 0; column < width; ++column) {
    for (const RowRef& row : rows) cells.push_back(row[column]);
  }
  std::vector<RowId> ids(rows.size());
  std::ranges::transform(rows, ids.begin(), &RowRef::id);
  return std::make_shared<const Partition>(std::move(cells), std::move(ids));
}

}  // namespace

void RowRef::copy_to(std::span<Value> row) const {
  for (size_t column = 0; column < row.size(); ++column) row[column] = (*this)[column];
}

Partition::Partition(std::vector<Value> cells, std::vector<RowId> ids)
    : cells_(std::move(cells)), ids_(std::move(ids)), summaries_(cells_.size() / ids_.size()) {
  for (size_t index = 0; index < summaries_.size(); ++index) summaries_[index] = summarise(column(index));
}

size_t StoredPartition::live_rows() const {
  return deleted ? static_cast<size_t>(std::ranges::count(*deleted, false)) : data->size();
}

void StoredPartition::append_live_rows(std::vector<RowRef>& rows) const {
  for (size_t row = 0; row < data->size(); ++row) {
    if (is_live(row)) rows.push_back(data->row(row));
  }
}

size_t TableVersion::row_count() const {
  size_t count = 0;
  for (const StoredPartition& partition : partitions) count += partition.live_rows();
  return count;
}

Rows TableVersion::rows() const {
  Rows result(width);
  result.reserve(row_count());
  for (const StoredPartition& partition : partitions) {
    for (size_t row = 0; row < partition.data->size(); ++row) {
      if (partition.is_live(row)) partition.data->row(row).copy_to(result.add());
    }
  }
  return result;
}

void append_partitions(std::vector<StoredPartition>& partitions, std::span<const RowRef> rows, size_t width,
                       size_t partition_rows) {
  while (!rows.empty()) {
    const size_t count = std::min(partition_rows, rows.size());
    partitions.push_back({make_partition(rows.first(count), width), nullptr});
    rows = rows.subspan(count);
  }
}

}  // namespace mergelint::engine
