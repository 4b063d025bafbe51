#include "engine/stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace mergelint::engine {
namespace {

/// The rows, by id, of the partitions that `version` does not share with `other`.
Counted<RowRef> unshared_rows(const TableVersion* version, const TableVersion* other) {
  Counted<RowRef> rows;
  if (!version) return rows;
  std::unordered_map<const Partition*, const StoredPartition*> others;
  if (other) {
    for (const StoredPartition& partition : other->partitions) others.emplace(partition.data.get(), &partition);
  }
  for (const StoredPartition& partition : version->partitions) {
    const auto found = others.find(partition.data.get());
    if (found != others.end() && *found->second == partition) continue;
    for (size_t row = 0; row < partition.data->size(); ++row) {
      if (partition.is_live(row)) rows.push_back(partition.data->row(row));
    }
  }
  std::ranges::sort(rows, {}, &RowRef::id);
  return rows;
}

void add_change(Rows& changes, const RowRef& row, std::string_view action, bool is_update) {
  const std::span<Value> change = changes.add();
  const size_t width = change.size() - stream_metadata_columns;
  row.copy_to(change.first(width));
  change[width] = Value::text(action);
  change[width + 1] = Value::boolean(is_update);
  change[width + 2] = Value::text(fmt::format("{:012x}", row.id));
}

bool same_values(const RowRef& a, const RowRef& b, size_t width) {
  for (size_t column = 0; column < width; ++column) {
    if (a[column] != b[column]) return false;
  }
  return true;
}

}  // namespace

Rows net_changes(const TableVersion* from, const TableVersion* to, size_t table_width) {
  const Counted<RowRef> before = unshared_rows(from, to);
  const Counted<RowRef> after = unshared_rows(to, from);
  Rows changes(table_width + stream_metadata_columns);
  auto old_row = before.begin();
  auto new_row = after.begin();
  while (old_row != before.end() || new_row != after.end()) {
    if (new_row == after.end() || (old_row != before.end() && old_row->id < new_row->id)) {
      add_change(changes, *old_row++, "DELETE", false);
    } else if (old_row == before.end() || new_row->id < old_row->id) {
      add_change(changes, *new_row++, "INSERT", false);
    } else {
      if (!same_values(*old_row, *new_row, table_width)) {
        add_change(changes, *old_row, "DELETE", true);
        add_change(changes, *new_row, "INSERT", true);
      }
      ++old_row;
      ++new_row;
    }
  }
  return changes;
}

Counted<RowRef> inserted_rows(const TableVersion* from, const TableVersion& to) {
  Counted<RowRef> rows = unshared_rows(&to, from);
  if (from) std::erase_if(rows, [&](const RowRef& row) { return row.id < from->next_row_id; });
  return rows;
}

}  // namespace mergelint::engine
