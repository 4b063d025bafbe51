#include "engine/clustering.hpp"

#include <algorithm>

#include "plan/bind.hpp"
#include "plan/walk.hpp"

namespace mergelint::engine {
namespace {

size_t count_below(const std::vector<Value>& sorted, const Value& value) {
  return static_cast<size_t>(std::ranges::lower_bound(sorted, value, is_less) - sorted.begin());
}

size_t count_up_to(const std::vector<Value>& sorted, const Value& value) {
  return static_cast<size_t>(std::ranges::upper_bound(sorted, value, is_less) - sorted.begin());
}

/// Range maximum queries, answered from the maxima of fixed blocks.
class RangeMax {
 public:
  explicit RangeMax(const std::vector<size_t>& numbers) : numbers_(numbers), blocks_(numbers.size() / block + 1) {
    for (size_t i = 0; i < numbers.size(); ++i) blocks_[i / block] = std::max(blocks_[i / block], numbers[i]);
  }

  size_t within(size_t begin, size_t end) const {
    size_t greatest = 0;
    while (begin < end) {
      const bool whole = begin % block == 0 && begin + block <= end;
      greatest = std::max(greatest, whole ? blocks_[begin / block] : numbers_[begin]);
      begin += whole ? block : 1;
    }
    return greatest;
  }

 private:
  static constexpr size_t block = 256;
  const std::vector<size_t>& numbers_;
  std::vector<size_t> blocks_;
};

}  // namespace

Clustering measure_clustering(const TableVersion& table, size_t column) {
  std::vector<ColumnSummary> ranges;
  std::vector<Value> lows;
  std::vector<Value> highs;
  for (const StoredPartition& partition : table.partitions) {
    const ColumnSummary range = partition.data->summary(column);
    if (range.min.is_null()) continue;
    ranges.push_back(range);
    lows.push_back(range.min);
    highs.push_back(range.max);
  }
  if (ranges.empty()) return {column};
  std::ranges::sort(lows, is_less);
  std::ranges::sort(highs, is_less);

  // Depth only rises where a range begins, so those are the points to look at.
  std::vector<size_t> depths(lows.size());
  for (size_t i = 0; i < lows.size(); ++i) depths[i] = count_up_to(lows, lows[i]) - count_below(highs, lows[i]);

  const RangeMax deepest(depths);
  size_t depth = 0;
  size_t overlaps = 0;
  for (const ColumnSummary& range : ranges) {
    const size_t first = count_below(lows, range.min);
    const size_t end = count_up_to(lows, range.max);
    depth += deepest.within(first, end);
    overlaps += end - count_below(highs, range.min) - 1;
  }
  const auto count = static_cast<double>(ranges.size());
  return {column, static_cast<double>(depth) / count, static_cast<double>(overlaps) / count};
}

std::optional<Clustering> measure_clustering(const TableVersion& rows, const catalog::TablePtr& table,
                                             const catalog::Catalog& catalog, Dialect dialect) {
  if (table->layouts.empty()) return std::nullopt;
  const plan::Statement bound = plan::bind_fill(table, nullptr, catalog, dialect);
  const plan::Target& target = *plan::target_of(bound);
  if (target.layouts.empty() || target.layouts[0].empty() || !target.layouts[0][0]) return std::nullopt;
  const std::vector<plan::ColumnId> read = plan::columns_read(*target.layouts[0][0]);
  if (read.empty()) return std::nullopt;
  return measure_clustering(rows, *plan::find_position(target.scan->columns, read[0]));
}

}  // namespace mergelint::engine
