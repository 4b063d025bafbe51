#include "engine/session/ddl.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dialect/execution.hpp"
#include "engine/executor.hpp"
#include "plan/bind.hpp"
#include "script/ddl.hpp"

namespace mergelint::engine {
namespace {

using catalog::Table;
using catalog::TablePtr;
using Alter = ast::AlterTable;

/// A temporary id for a table that is being filled while the one that it replaces can still be read.
const char* const unfinished_id = " unfinished";

std::string identity_sequence(const std::string& table_id, const catalog::Column& column) {
  return table_id + "." + column.key;
}

void remove(SessionState& state, const TablePtr& table) {
  for (const catalog::Column& column : table->columns) {
    if (column.identity) state.database.drop(identity_sequence(table->id, column));
  }
  state.database.drop(table->id);
  state.objects.erase(table->id);
  std::erase_if(state.foreign_keys,
                [&](const auto& key) { return key.child_id == table->id || key.parent_id == table->id; });
  std::erase_if(state.attachments, [&](const auto& attachment) { return attachment.table_id == table->id; });
}

void copy_identities(SessionState& state, const Table& from, const std::string& to) {
  for (const catalog::Column& column : from.columns) {
    if (!column.identity) continue;
    state.database.set_drawn(identity_sequence(to, column), state.database.drawn(identity_sequence(from.id, column)));
  }
}

/// Moves a table's rows and their state to another id. The caller moves the catalog entry.
void move_rows(SessionState& state, Table& table, const std::string& to) {
  copy_identities(state, table, to);
  state.database.rename(table.id, to);
  state.set_known(to, state.knows_rows(table));
  for (SessionState::Attachment& attachment : state.attachments) {
    if (attachment.table_id == table.id) attachment.table_id = to;
  }
  for (ForeignKey& key : state.foreign_keys) {
    if (key.child_id == table.id) key.child_id = to;
    if (key.parent_id == table.id) key.parent_id = to;
  }
  table.id = to;
}

/// Whether a CREATE is to go ahead. False under IF NOT EXISTS if the object exists.
bool may_create(const SessionState& state, const ast::QualifiedName& name, const ast::CreateMode& mode) {
  const TablePtr existing = state.objects.find(name);
  if (!existing) return true;
  if (mode.temporary && !existing->temporary) {
    throw SqlError(ErrorCode::Unsupported, "a temporary table that hides another is not modelled", name.span);
  }
  if (mode.or_replace || mode.if_not_exists) return mode.or_replace;
  throw SqlError(ErrorCode::Invalid, fmt::format("{} already exists", name.span.text()), name.span);
}

template <class Create>
Table define(const SessionState& state, const Create& create) {
  return script::define(create,
                        {state.objects.search_path.complete(create.name), state.objects.catalog(), state.dialect});
}

void remove_if_present(SessionState& state, const ast::QualifiedName& name) {
  if (const TablePtr existing = state.objects.find(name)) remove(state, existing);
}

TablePtr add(SessionState& state, Table table, const ast::QualifiedName& name) {
  remove_if_present(state, name);
  state.set_known(table.id, true);
  return state.objects.put(std::move(table), state.objects.search_path.complete(name));
}

void clone_rows(SessionState& state, const Table& from, const std::string& to) {
  if (const VersionPtr rows = state.database.find(from.id)) {
    auto copy = std::make_shared<TableVersion>(*rows);
    copy->id = to;
    state.database.put(std::move(copy));
  }
  copy_identities(state, from, to);
  state.set_known(to, state.knows_rows(from));
}

/// Puts the rows into the changed table again, which casts them, fills new columns and checks the constraints.
void refill(SessionState& state, const Table& before, const TablePtr& after) {
  const VersionPtr old = state.database.find(before.id);
  if (!old) return;
  std::vector<size_t> from;
  std::vector<size_t> to;
  bool same_shape = before.columns.size() == after->columns.size();
  for (size_t i = 0; i < after->columns.size(); ++i) {
    const auto kept = before.find_column(after->columns[i].key);
    same_shape = same_shape && kept && before.columns[*kept].type == after->columns[i].type;
    if (!kept) continue;
    from.push_back(*kept);
    to.push_back(i);
  }
  const Rows old_rows = old->rows();
  Rows rows(from.size());
  for (size_t row = 0; row < old_rows.size(); ++row) {
    std::ranges::transform(from, rows.add().begin(), [&](size_t column) { return old_rows[row][column]; });
  }
  const Database untouched = state.database;
  state.database.load(after->id, Rows(after->columns.size()));
  // These rows are not new, so detach the triggers while they are inserted.
  auto attachments = std::exchange(state.attachments, {});
  state.insert(after, to, rows);
  state.attachments = std::move(attachments);
  if (same_shape) state.database = untouched;
}

void require_column(const Table& table, const ast::Name& name) {
  if (!table.find_column(name.key))
    throw SqlError(ErrorCode::Invalid, fmt::format("{} has no column {}", table.name, name.text), name.span);
}

/// Carries over what the session keeps by a column's name.
void follow_rename(SessionState& state, const Table& before, const Table& after, const Alter::RenameColumn& rename) {
  if (after.checks.size() < before.checks.size())
    throw SqlError(ErrorCode::Unsupported, "renaming a column that a CHECK reads is not modelled", rename.from.span);
  const size_t column = *before.find_column(rename.from.key);
  if (before.columns[column].identity) {
    state.database.set_drawn(identity_sequence(after.id, after.columns[column]),
                             state.database.drawn(identity_sequence(before.id, before.columns[column])));
  }
  for (ForeignKey& key : state.foreign_keys) {
    if (key.child_id == after.id) std::ranges::replace(key.child_columns, rename.from.key, rename.to.key);
    if (key.parent_id == after.id) std::ranges::replace(key.parent_columns, rename.from.key, rename.to.key);
  }
}

void change_table(SessionState& state, const TablePtr& before, const Alter::Change& change) {
  const auto* renamed = std::get_if<Alter::RenameColumn>(&change);
  if (renamed) require_column(*before, renamed->from);
  if (const auto* changed = std::get_if<Alter::ChangeColumn>(&change)) require_column(*before, changed->name);
  Table table = *before;
  script::alter(table, change, state.dialect);
  if (renamed) follow_rename(state, *before, table, *renamed);
  const TablePtr after = state.objects.put(std::move(table), state.objects.path_of(*before));
  const bool only_describes =
      renamed || std::holds_alternative<ast::Layout>(change) || std::holds_alternative<Alter::DropConstraint>(change);
  if (!only_describes) refill(state, *before, after);
  if (const auto* added = std::get_if<ast::Constraint>(&change)) add_foreign_key(state, *after, *added);
  if (const auto* dropped = std::get_if<Alter::DropConstraint>(&change); dropped && dropped->name) {
    // The names that an engine gives unnamed foreign keys are not modelled, so the dropped one may be any of those.
    std::erase_if(state.foreign_keys, [&](const ForeignKey& key) {
      return key.child_id == after->id && (key.name.empty() || key.name == dropped->name->key);
    });
  }
}

void rename(SessionState& state, Table table, const std::string& name, catalog::Path path) {
  state.objects.erase(table.id);
  move_rows(state, table, catalog::id_of(path));
  table.name = name;
  state.objects.put(std::move(table), std::move(path));
}

void swap_tables(SessionState& state, const TablePtr& first, const TablePtr& second) {
  const catalog::Path first_path = state.objects.path_of(*first);
  const catalog::Path second_path = state.objects.path_of(*second);
  Table swapped = *first;
  move_rows(state, swapped, unfinished_id);
  rename(state, *second, first->name, first_path);
  rename(state, std::move(swapped), second->name, second_path);
}

}  // namespace

Executed execute(SessionState& state, const ast::CreateTable& create,
                 std::span<const catalog::Declaration> declarations) {
  if (!may_create(state, create.name, create.mode)) return {};
  if (create.self_filling || create.incomplete) {
    throw SqlError(ErrorCode::Unsupported, create.incomplete ? "a placeholder stands for some of the columns"
                                                             : "a table that the engine fills is not modelled");
  }
  if (!create.like.empty()) state.require(create.like);
  Table table = define(state, create);
  for (const catalog::Declaration& declaration : declarations) {
    const bool applies =
        declaration.kind == catalog::Declaration::Kind::Cluster &&
        catalog::may_be_same(catalog::path_of(declaration.table), state.objects.search_path.complete(create.name)) &&
        std::ranges::all_of(declaration.columns,
                            [&](const auto& name) { return table.find_column(name.key).has_value(); });
    if (applies) catalog::apply(declaration, table);
  }

  const std::string id = std::exchange(table.id, unfinished_id);
  state.set_known(table.id, true);
  Executed executed;
  if (!create.clone.empty()) {
    clone_rows(state, *state.require(create.clone), table.id);
  } else if (create.query) {
    const plan::Statement fill = plan::bind_fill(std::make_shared<const Table>(table), create.query.get(),
                                                 *state.objects.catalog(), state.dialect);
    if (const auto refused = refusal(fill)) throw SqlError(*refused);
    if (!create.with_no_data) executed = state.execute(fill);
  }
  remove_if_present(state, create.name);
  move_rows(state, table, id);
  executed.target = state.objects.put(std::move(table), state.objects.search_path.complete(create.name));
  for (const ast::Constraint& constraint : create.constraints) add_foreign_key(state, *executed.target, constraint);
  return executed;
}

Executed select_into(SessionState& state, const plan::Statement& query, const ast::QualifiedName& name) {
  may_create(state, name, {});
  const Executed selected = state.execute(query);
  Table table = catalog::undefined_table(name, state.objects.search_path.complete(name));
  table.defined = true;
  table.open = false;
  std::vector<size_t> positions;
  for (const plan::ColumnId id : query.as<plan::Query>()->rows->columns) {
    const plan::Column& column = query.columns[id];
    positions.push_back(table.columns.size());
    table.columns.push_back({column.name, column.key, column.type, column.type_known});
  }
  Executed executed = state.insert(add(state, std::move(table), name), positions, selected.result.rows);
  executed.nondeterministic = selected.nondeterministic;
  state.set_known(executed.target->id, state.knows_inputs(query) && !selected.nondeterministic);
  return executed;
}

Executed execute(SessionState& state, const ast::CreateView& create) {
  if (may_create(state, create.name, create.mode)) add(state, define(state, create), create.name);
  return {};
}

Executed execute(SessionState& state, const ast::CreateStream& create) {
  if (!may_create(state, create.name, create.mode)) return {};
  if (state.require(create.on)->kind != Table::Kind::Table) {
    throw SqlError(ErrorCode::Unsupported, "only streams on tables are modelled", create.on.span);
  }
  state.database.open_stream(*add(state, define(state, create), create.name));
  return {};
}

Executed execute(SessionState& state, const ast::CreateSequence& create) {
  if (!create.states_start && (create.step < 0 || execution(state.dialect).sequences_start_least))
    throw SqlError(ErrorCode::Unsupported, "where this sequence starts is not modelled", create.name.span);
  if (may_create(state, create.name, create.mode)) add(state, define(state, create), create.name);
  return {};
}

Executed execute(SessionState& state, const Alter& alter) {
  ast::QualifiedName name = alter.name;
  for (const Alter::Change& change : alter.changes) {
    const TablePtr table = state.require(name);
    if (const auto* renamed = std::get_if<Alter::Rename>(&change)) {
      // With no current schema to move to, it stays in its own.
      if (state.objects.search_path.complete(renamed->to).size() == 1) {
        name.parts.back() = renamed->to.last();
        name.span = renamed->to.span;
      } else {
        name = renamed->to;
      }
      may_create(state, name, {});
      rename(state, *table, std::string(name.span.text()), state.objects.search_path.complete(name));
    } else if (const auto* swapped = std::get_if<Alter::Swap>(&change)) {
      swap_tables(state, table, state.require(swapped->with));
    } else {
      change_table(state, table, change);
    }
  }
  return {};
}

Executed execute(SessionState& state, const ast::Drop& drop) {
  for (const ast::QualifiedName& name : drop.names) {
    if (!drop.if_exists) state.require(name);
    remove_if_present(state, name);
  }
  return {};
}

Executed execute(SessionState& state, const ast::Truncate& truncate) {
  Executed executed;
  for (const ast::QualifiedName& name : truncate.tables) {
    executed.target = state.require(name);
    const std::string& id = executed.target->id;
    if (const VersionPtr old = state.database.find(id)) {
      executed.result.deleted += old->row_count();
      executed.result.storage.total += old->partitions.size();
    }
    state.database.load(id, Rows(executed.target->columns.size()));
    for (const catalog::Column& column : executed.target->columns) {
      if (column.identity && execution(state.dialect).truncate_restarts_identity)
        state.database.set_drawn(identity_sequence(id, column), 0);
    }
    state.set_known(id, true);
  }
  for (const ast::QualifiedName& name : truncate.tables) {
    check_foreign_keys(state, state.database, state.objects.id_for(name), false);
  }
  return executed;
}

}  // namespace mergelint::engine
