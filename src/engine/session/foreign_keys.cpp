#include "engine/session/foreign_keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dialect/binding.hpp"
#include "engine/hash_index.hpp"
#include "engine/session/state.hpp"
#include "engine/stream.hpp"
#include "syntax/ast/statement.hpp"
#include "text/ranges.hpp"
#include "value/collation.hpp"

namespace mergelint::engine {
namespace {

/// Calls `visit` with the key of each row that has no NULL in it. Does nothing if a column is gone.
template <class Visit>
void for_each_key(const SessionState& state, const catalog::Table& table, const std::vector<std::string>& names,
                  const Counted<RowRef>& rows, const Visit& visit) {
  const std::optional<std::vector<size_t>> columns = table.find_columns(names);
  if (!columns) return;
  std::vector<Value> key(names.size());
  for (const RowRef& row : rows) {
    std::ranges::transform(*columns, key.begin(), [&](size_t column) {
      return comparison_key(row[column], text_comparison(state.dialect, table.columns[column].type));
    });
    if (std::ranges::none_of(key, &Value::is_null)) visit(key);
  }
}

/// The rows inserted since `old`; all of them if it is null.
Counted<RowRef> rows_of(const VersionPtr& version, const VersionPtr& old = nullptr) {
  return version ? inserted_rows(old.get(), *version) : Counted<RowRef>();
}

void check(const SessionState& state, const ForeignKey& key, const VersionPtr& checked_before, bool parent_changed) {
  const catalog::Table& child = state.objects.at(key.child_id);
  const catalog::Table& parent = state.objects.at(key.parent_id);
  if (!parent.find_columns(key.parent_columns) || !state.knows_rows(parent) || !state.knows_rows(child)) return;

  RowSet parents;
  parents.reset(key.parent_columns.size());
  for_each_key(state, parent, key.parent_columns, rows_of(state.database.find(parent.id)),
               [&](Row values) { parents.add(values); });
  for_each_key(state, child, key.child_columns, rows_of(state.database.find(child.id), checked_before),
               [&](Row values) {
                 if (parents.find(values)) return;
                 if (parent_changed && key.has_action) {
                   throw SqlError(ErrorCode::Unsupported,
                                  fmt::format("the action of a foreign key of {} is not modelled", child.name));
                 }
                 throw SqlError(ErrorCode::Constraint, fmt::format("a row of {} would refer to {}, which is not in {}",
                                                                   child.name, to_text(values[0]), parent.name));
               });
}

}  // namespace

void add_foreign_key(SessionState& state, const catalog::Table& child, const ast::Constraint& constraint) {
  if (constraint.kind != ast::Constraint::Kind::ForeignKey || constraint.not_enforced || !constraint.span ||
      !binding_facts(state.dialect).enforces_keys) {
    return;
  }
  const catalog::TablePtr parent = constraint.parent.empty() ? nullptr : state.objects.find(constraint.parent);
  if (!parent) return;

  ForeignKey key{constraint.name ? constraint.name->key : "",
                 child.id,
                 transformed(constraint.columns, &ast::Name::key),
                 parent->id,
                 transformed(constraint.parent_columns, &ast::Name::key),
                 constraint.has_action};
  const auto primary = std::ranges::find_if(parent->keys, &catalog::Key::primary);
  if (key.parent_columns.empty() && primary != parent->keys.end()) key.parent_columns = primary->columns;
  if (key.parent_columns.empty() || key.parent_columns.size() != key.child_columns.size()) return;
  check(state, key, nullptr, false);
  state.foreign_keys.push_back(std::move(key));
}

void check_foreign_keys(const SessionState& state, const Database& before, const std::string& table_id,
                        bool only_inserted) {
  for (const ForeignKey& key : state.foreign_keys) {
    const bool parent_changed = key.parent_id == table_id && !only_inserted;
    if (key.child_id != table_id && !parent_changed) continue;
    check(state, key, only_inserted ? before.find(table_id) : nullptr, parent_changed);
  }
}

}  // namespace mergelint::engine
