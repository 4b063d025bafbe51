#include "engine/write/store.hpp"

#include <algorithm>

#include "dialect/execution.hpp"
#include "plan/walk.hpp"

namespace mergelint::engine {
namespace {

/// The sort keys of new rows: partitioning, then clustering. The ORDER BY that once filled a table is not kept up.
std::vector<plan::SortKey> layout_keys(const plan::Target& target) {
  using Kind = catalog::Layout::Kind;
  std::vector<plan::SortKey> keys;
  for (const Kind kind : {Kind::Partition, Kind::Cluster, Kind::Declared}) {
    for (size_t i = 0; i < target.layouts.size(); ++i) {
      if (target.table->layouts[i].kind != kind) continue;
      for (const plan::ExprPtr& key : target.layouts[i]) {
        if (!key || plan::has_node<plan::Opaque>(*key)) break;
        keys.push_back({key});
      }
    }
  }
  return keys;
}

}  // namespace

Store::Store(Planner& planner, const plan::Target& target) : target_(target), layout_(layout_keys(target)) {
  planner.need(layout_);
  for (const plan::SortKey& key : layout_) {
    for (const plan::ColumnId column : plan::columns_read(*key.value)) {
      const Columns& columns = target.scan->columns;
      layout_columns_.push_back(static_cast<size_t>(std::ranges::find(columns, column) - columns.begin()));
    }
  }
}

VersionPtr Store::apply(Context& context, const TableVersion* old, const Change& change, StorageCounts& counts) {
  auto next = std::make_shared<TableVersion>();
  next->id = target_.table->id;
  next->width = change.inserted.width();
  next->next_row_id = old ? old->next_row_id : 0;
  written_.clear();
  created_.clear();
  counts.rows_written = 0;
  const size_t partition_rows = context.environment().partition_rows;
  const auto cut = [&](size_t rows) {
    append_partitions(created_, std::span(written_).first(rows), next->width, partition_rows);
    written_.erase(written_.begin(), written_.begin() + static_cast<ptrdiff_t>(rows));
    counts.rows_written += rows;
  };
  // Rows that need no sorting are stored while they are still in the processor's cache.
  const auto cut_if_full = [&] {
    if (layout_.empty() && written_.size() >= partition_rows) cut(written_.size() / partition_rows * partition_rows);
  };

  const bool copies = execution(context.dialect()).storage == StorageModel::CopyOnWrite;
  const size_t kept = old && !change.overwrites ? old->partitions.size() : 0;
  next->partitions.reserve(kept + 1);
  spend(8 * kept);
  Removals left = change.removals;
  for (size_t i = 0; i < kept; ++i) {
    const auto end = std::ranges::find_if(left, [&](const auto& removal) { return removal.place.partition != i; });
    const Removals own(left.begin(), end);
    left = {end, left.end()};
    if (own.empty()) {
      next->partitions.push_back(old->partitions[i]);
    } else if (copies) {
      rewrite(old->partitions[i], own, change, *next);
      ++counts.rewritten;
    } else {
      mark(old->partitions[i], own, change, *next, counts);
    }
    cut_if_full();
  }
  for (size_t i = 0; i < change.inserted.size(); ++i) {
    written_.push_back({change.inserted[i].data(), 1, next->next_row_id++});
    cut_if_full();
  }

  sort_by_layout(context);
  cut(written_.size());
  counts.created = created_.size();
  std::ranges::move(created_, std::back_inserter(next->partitions));
  return next;
}

void Store::rewrite(const StoredPartition& partition, Removals removals, const Change& change, TableVersion& next) {
  for (size_t row = 0; row < partition.data->size(); ++row) {
    size_t own = 0;
    while (own < removals.size() && removals[own].place.row == row) ++own;
    if (own == 0 && partition.is_live(row)) written_.push_back(partition.data->row(row));
    write_replacements(*partition.data, removals.first(own), change, next);
    removals = removals.subspan(own);
  }
}

void Store::mark(const StoredPartition& partition, Removals removals, const Change& change, TableVersion& next,
                 StorageCounts& counts) {
  std::vector<bool> deleted = partition.deleted ? *partition.deleted : std::vector<bool>(partition.data->size());
  for (const Change::Removal& removal : removals) {
    if (!deleted[removal.place.row]) ++counts.rows_marked;
    deleted[removal.place.row] = true;
  }
  write_replacements(*partition.data, removals, change, next);
  if (std::ranges::count(deleted, false) == 0) return;
  next.partitions.push_back({partition.data, std::make_shared<const std::vector<bool>>(std::move(deleted))});
}

void Store::write_replacements(const Partition& partition, Removals removals, const Change& change,
                               TableVersion& next) {
  const Change::Removal* last = nullptr;
  for (const Change::Removal& removal : removals) {
    if (removal.replacement == Change::no_row) continue;
    const bool is_copy = last && last->place == removal.place;
    const RowId id = is_copy ? next.next_row_id++ : partition.row(removal.place.row).id;
    written_.push_back({change.updated[removal.replacement].data(), 1, id});
    last = &removal;
  }
}

void Store::sort_by_layout(Context& context) {
  if (layout_.empty() || written_.size() < 2 || context.probe()) return;
  keys_.reset(layout_.size());
  keys_.reserve(written_.size());
  for (const RowRef& row : written_) {
    context.load(target_.scan->columns, layout_columns_, row);
    evaluate_keys(context, layout_, keys_.add());
  }
  sort_all_rows(order_, layout_, keys_);
  Counted<RowRef> sorted(written_.size());
  for (size_t i = 0; i < sorted.size(); ++i) sorted[i] = written_[order_[i]];
  written_ = std::move(sorted);
}

}  // namespace mergelint::engine
