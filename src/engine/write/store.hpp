#pragma once

#include "engine/ordering.hpp"
#include "engine/planner.hpp"
#include "engine/result.hpp"
#include "engine/write/change.hpp"

namespace mergelint::engine {

/// Makes a table's next version, under the dialect's storage model.
class Store {
 public:
  Store(Planner& planner, const plan::Target& target);

  /// `old` may be null. Changes the target's registers.
  VersionPtr apply(Context& context, const TableVersion* old, const Change& change, StorageCounts& counts);

 private:
  using Removals = std::span<const Change::Removal>;

  void rewrite(const StoredPartition& partition, Removals removals, const Change& change, TableVersion& next);
  void mark(const StoredPartition& partition, Removals removals, const Change& change, TableVersion& next,
            StorageCounts& counts);
  void write_replacements(const Partition& partition, Removals removals, const Change& change, TableVersion& next);
  void sort_by_layout(Context& context);

  const plan::Target& target_;
  std::vector<plan::SortKey> layout_;
  std::vector<size_t> layout_columns_;
  /// The rows to write, as they arrive.
  Counted<RowRef> written_;
  std::vector<StoredPartition> created_;
  Rows keys_;
  Order order_;
};

}  // namespace mergelint::engine
