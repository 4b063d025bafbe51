#include "verify/inputs/stream_changes.hpp"

#include <string>

#include "text/ascii.hpp"

namespace mergelint::verify {

bool ChangeColumns::pair_at(const engine::Rows& rows, size_t index) const {
  if (index + 1 >= rows.size() || !updates(rows[index]) || !updates(rows[index + 1])) return false;
  return !action || (deletes(rows[index]) && !deletes(rows[index + 1]));
}

std::optional<ChangeColumns> change_columns(const catalog::Table& table) {
  const bool is_stream = table.kind == catalog::Table::Kind::Stream;
  if (!is_stream && (table.defined || table.kind != catalog::Table::Kind::Table)) return std::nullopt;
  ChangeColumns found;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const std::string& name = table.columns[i].name;
    if (equals_ignoring_case(name, "metadata$action")) found.action = i;
    if (equals_ignoring_case(name, "metadata$isupdate")) found.is_update = i;
    if (equals_ignoring_case(name, "metadata$row_id")) found.row_id = i;
  }
  return is_stream || found.action || found.is_update ? std::optional(found) : std::nullopt;
}

bool normalise_changes(const catalog::Table& stream, const ChangeColumns& columns, engine::Rows& rows) {
  size_t changes = 0;
  const auto mark = [&](size_t index, bool deletes, bool updates) {
    const std::span<Value> row = rows.edit(index);
    if (columns.action) row[*columns.action] = Value::text(deletes ? "DELETE" : "INSERT");
    if (columns.is_update) row[*columns.is_update] = Value::boolean(updates);
    if (columns.row_id) row[*columns.row_id] = Value::text("r" + std::to_string(changes));
  };
  for (size_t i = 0; i < rows.size(); ++i) {
    ++changes;
    if (stream.append_only || !columns.pair_at(rows, i)) {
      mark(i, !stream.append_only && columns.deletes(rows[i]), false);
      continue;
    }
    bool differs = false;
    for (size_t column = 0; column < rows.width(); ++column) {
      differs = differs || (!columns.holds(column) && rows[i][column] != rows[i + 1][column]);
    }
    if (!differs) return false;
    mark(i, true, true);
    mark(++i, false, true);
  }
  return true;
}

}  // namespace mergelint::verify
