#include "engine/session/ddl.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/executor.hpp"
#include "plan/bind.hpp"
#include "script/ddl.hpp"

namespace mergelint::engine {
namespace {

using catalog::Table;
using catalog::TablePtr;
using Alter = ast::AlterTable;

/// An id that no name has, for a table that is being made while the one that it replaces can still be read.
const char* const unfinished_id = " unfinished";

std::string identity_sequence(const std::string& table_id, const catalog::Column& column) {
  return table_id + "." + column.key;
}

void remove(World& world, const TablePtr& table) {
  for (const catalog::Column& column : table->columns) {
    if (column.identity) world.database.drop(identity_sequence(table->id, column));
  }
  world.database.drop(table->id);
  world.objects.erase(table->id);
  std::erase_if(world.foreign_keys,
                [&](const auto& key) { return key.child_id == table->id || key.parent_id == table->id; });
  std::erase_if(world.attachments, [&](const auto& attachment) { return attachment.table_id == table->id; });
}

void copy_identities(World& world, const Table& from, const std::string& to) {
  for (const catalog::Column& column : from.columns) {
    if (!column.identity) continue;
    world.database.set_drawn(identity_sequence(to, column), world.database.drawn(identity_sequence(from.id, column)));
  }
}

/// Moves the rows and all that goes with them; the object itself is for the caller to put.
void move_rows(World& world, Table& table, const std::string& to) {
  copy_identities(world, table, to);
  world.database.rename(table.id, to);
  world.set_known(to, world.knows_rows(table));
  for (World::Attachment& attachment : world.attachments) {
    if (attachment.table_id == table.id) attachment.table_id = to;
  }
  for (ForeignKey& key : world.foreign_keys) {
    if (key.child_id == table.id) key.child_id = to;
    if (key.parent_id == table.id) key.parent_id = to;
  }
  table.id = to;
}

/// False if the statement has nothing to do.
bool may_create(const World& world, const ast::QualifiedName& name, const ast::CreateMode& mode) {
  const TablePtr existing = world.objects.find(name);
  if (!existing) return true;
  if (mode.temporary && !existing->temporary) {
    throw SqlError(ErrorCode::Unsupported, "a temporary table that hides another is not modelled", name.span);
  }
  if (mode.or_replace || mode.if_not_exists) return mode.or_replace;
  throw SqlError(ErrorCode::Invalid, fmt::format("{} already exists", name.span.text()), name.span);
}

template <class Create>
Table define(const World& world, const Create& create) {
  return script::define(create,
                        {world.objects.search_path.complete(create.name), world.objects.catalog(), world.dialect});
}

void remove_if_present(World& world, const ast::QualifiedName& name) {
  if (const TablePtr existing = world.objects.find(name)) remove(world, existing);
}

TablePtr add(World& world, Table table, const ast::QualifiedName& name) {
  remove_if_present(world, name);
  world.set_known(table.id, true);
  return world.objects.put(std::move(table), world.objects.search_path.complete(name));
}

void clone_rows(World& world, const Table& from, const std::string& to) {
  if (const VersionPtr rows = world.database.find(from.id)) {
    auto copy = std::make_shared<TableVersion>(*rows);
    copy->id = to;
    world.database.put(std::move(copy));
  }
  copy_identities(world, from, to);
  world.set_known(to, world.knows_rows(from));
}

/// Puts the rows into the changed table again, which casts them, fills new columns and checks the constraints.
void refill(World& world, const Table& before, const TablePtr& after) {
  const VersionPtr old = world.database.find(before.id);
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
  const Database untouched = world.database;
  world.database.load(after->id, Rows(after->columns.size()));
  // No row is new, so no trigger fires.
  auto attachments = std::exchange(world.attachments, {});
  world.insert(after, to, rows);
  world.attachments = std::move(attachments);
  if (same_shape) world.database = untouched;
}

void require_column(const Table& table, const ast::Name& name, bool present) {
  if (table.find_column(name.key).has_value() == present) return;
  throw SqlError(ErrorCode::Invalid,
                 fmt::format("{} {} column {}", table.name, present ? "has no" : "already has a", name.text),
                 name.span);
}

void change_table(World& world, const TablePtr& before, const Alter::Change& change) {
  const auto* renamed = std::get_if<Alter::RenameColumn>(&change);
  if (renamed) require_column(*before, renamed->from, true);
  if (const auto* changed = std::get_if<Alter::ChangeColumn>(&change)) require_column(*before, changed->name, true);
  Table table = *before;
  script::alter(table, change, world.dialect);
  const TablePtr after = world.objects.put(std::move(table), world.objects.path_of(*before));
  const bool only_describes =
      renamed || std::holds_alternative<ast::Layout>(change) || std::holds_alternative<Alter::DropConstraint>(change);
  if (!only_describes) refill(world, *before, after);
  if (const auto* added = std::get_if<ast::Constraint>(&change)) add_foreign_key(world, *after, *added);
  if (const auto* dropped = std::get_if<Alter::DropConstraint>(&change); dropped && dropped->name) {
    // The engine names a foreign key that has no name, in a way that is not modelled.
    std::erase_if(world.foreign_keys, [&](const ForeignKey& key) {
      return key.child_id == after->id && (key.name.empty() || key.name == dropped->name->key);
    });
  }
}

void rename(World& world, Table table, const std::string& name, catalog::Path path) {
  world.objects.erase(table.id);
  move_rows(world, table, catalog::id_of(path));
  table.name = name;
  world.objects.put(std::move(table), std::move(path));
}

void swap_tables(World& world, const TablePtr& first, const TablePtr& second) {
  const catalog::Path first_path = world.objects.path_of(*first);
  const catalog::Path second_path = world.objects.path_of(*second);
  Table aside = *first;
  move_rows(world, aside, unfinished_id);
  rename(world, *second, first->name, first_path);
  rename(world, std::move(aside), second->name, second_path);
}

}  // namespace

Executed execute(World& world, const ast::CreateTable& create, std::span<const catalog::Declaration> declarations) {
  if (!may_create(world, create.name, create.mode)) return {};
  if (create.self_filling || create.incomplete) {
    throw SqlError(ErrorCode::Unsupported, create.incomplete ? "a placeholder stands for some of the columns"
                                                             : "a table that the engine fills is not modelled");
  }
  if (!create.like.empty()) world.require(create.like);
  Table table = define(world, create);
  for (const catalog::Declaration& declaration : declarations) {
    const bool applies =
        declaration.kind == catalog::Declaration::Kind::Cluster &&
        catalog::may_be_same(catalog::path_of(declaration.table), world.objects.search_path.complete(create.name)) &&
        std::ranges::all_of(declaration.columns,
                            [&](const auto& name) { return table.find_column(name.key).has_value(); });
    if (applies) catalog::apply(declaration, table);
  }

  const std::string id = std::exchange(table.id, unfinished_id);
  world.set_known(table.id, true);
  Executed executed;
  if (!create.clone.empty()) {
    clone_rows(world, *world.require(create.clone), table.id);
  } else if (create.query) {
    const plan::Statement fill = plan::bind_fill(std::make_shared<const Table>(table), create.query.get(),
                                                 *world.objects.catalog(), world.dialect);
    if (const auto refused = refusal(fill)) throw SqlError(*refused);
    if (!create.with_no_data) executed = world.execute(fill);
  }
  remove_if_present(world, create.name);
  move_rows(world, table, id);
  executed.target = world.objects.put(std::move(table), world.objects.search_path.complete(create.name));
  for (const ast::Constraint& constraint : create.constraints) add_foreign_key(world, *executed.target, constraint);
  return executed;
}

Executed select_into(World& world, const plan::Statement& query, const ast::QualifiedName& name) {
  may_create(world, name, {});
  const Executed selected = world.execute(query);
  Table table = catalog::undefined_table(name, world.objects.search_path.complete(name));
  table.defined = true;
  table.open = false;
  table.columns.clear();
  std::vector<size_t> positions;
  for (const plan::ColumnId id : query.as<plan::Query>()->rows->columns) {
    const plan::Column& column = query.columns[id];
    positions.push_back(table.columns.size());
    table.columns.push_back({column.name, column.key, column.type, column.type_known});
  }
  Executed executed = world.insert(add(world, std::move(table), name), positions, selected.result.rows);
  executed.nondeterministic = selected.nondeterministic;
  world.set_known(executed.target->id, world.knows_inputs(query) && !selected.nondeterministic);
  return executed;
}

Executed execute(World& world, const ast::CreateView& create) {
  if (may_create(world, create.name, create.mode)) add(world, define(world, create), create.name);
  return {};
}

Executed execute(World& world, const ast::CreateStream& create) {
  if (!may_create(world, create.name, create.mode)) return {};
  if (world.require(create.on)->kind != Table::Kind::Table) {
    throw SqlError(ErrorCode::Unsupported, "only streams on tables are modelled", create.on.span);
  }
  world.database.open_stream(*add(world, define(world, create), create.name));
  return {};
}

Executed execute(World& world, const ast::CreateSequence& create) {
  if (may_create(world, create.name, create.mode)) add(world, define(world, create), create.name);
  return {};
}

Executed execute(World& world, const Alter& alter) {
  ast::QualifiedName name = alter.name;
  for (const Alter::Change& change : alter.changes) {
    const TablePtr table = world.require(name);
    if (const auto* renamed = std::get_if<Alter::Rename>(&change)) {
      may_create(world, renamed->to, {});
      rename(world, *table, std::string(renamed->to.span.text()), world.objects.search_path.complete(renamed->to));
      name = renamed->to;
    } else if (const auto* swapped = std::get_if<Alter::Swap>(&change)) {
      swap_tables(world, table, world.require(swapped->with));
    } else {
      change_table(world, table, change);
    }
  }
  return {};
}

Executed execute(World& world, const ast::Drop& drop) {
  for (const ast::QualifiedName& name : drop.names) {
    if (!drop.if_exists) world.require(name);
    remove_if_present(world, name);
  }
  return {};
}

Executed execute(World& world, const ast::Truncate& truncate) {
  Executed executed;
  for (const ast::QualifiedName& name : truncate.tables) {
    executed.target = world.require(name);
    const std::string& id = executed.target->id;
    if (const VersionPtr old = world.database.find(id)) {
      executed.result.deleted += old->row_count();
      executed.result.storage.total += old->partitions.size();
    }
    world.database.load(id, Rows(executed.target->columns.size()));
    world.set_known(id, true);
  }
  for (const ast::QualifiedName& name : truncate.tables) {
    check_foreign_keys(world, world.database, world.objects.id_for(name), false);
  }
  return executed;
}

}  // namespace mergelint::engine
