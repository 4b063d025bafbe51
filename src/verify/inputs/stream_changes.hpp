#pragma once

#include <optional>

#include "catalog/table.hpp"
#include "engine/rows.hpp"

namespace mergelint::verify {

/// Where a stream keeps its metadata. One without DDL has only the columns that are read.
struct ChangeColumns {
  std::optional<size_t> action;
  std::optional<size_t> is_update;
  std::optional<size_t> row_id;

  bool holds(size_t column) const { return action == column || is_update == column || row_id == column; }
  bool deletes(engine::Row row) const { return action && row[*action] == Value::text("DELETE"); }
  bool updates(engine::Row row) const { return is_update && row[*is_update].is_true(); }
  /// Whether the rows at `index` and after it are the two halves of an update.
  bool pair_at(const engine::Rows& rows, size_t index) const;
};

/// Nullopt unless the table is a stream, or has no DDL and is read as one.
std::optional<ChangeColumns> change_columns(const catalog::Table& table);

/// Makes a stream's metadata consistent: an update is a DELETE row and then an INSERT row with one ROW_ID, and half of
/// one becomes a plain change. False if an update changes nothing, which no stream shows.
bool normalise_changes(const catalog::Table& stream, const ChangeColumns& columns, engine::Rows& rows);

}  // namespace mergelint::verify
