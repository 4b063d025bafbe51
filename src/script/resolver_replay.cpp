// What one statement of DDL does to a table.

#include "script/candidates.hpp"
#include "script/ddl.hpp"
#include "script/resolver.hpp"

namespace mergelint::script {
namespace {

using catalog::Table;
using Kind = syntax::StatementKind;

/// Past this a chain of definitions is too long to say anything of the table.
constexpr size_t deepest_definition = 200;

}  // namespace

void Resolver::replay(const Event& event, const Position& viewer, MaybeTable& table) {
  const Kind kind = found_at(event.position).kind;
  if (kind == Kind::Drop) {
    table = std::nullopt;
  } else if (kind == Kind::AlterTable) {
    replay_alter(event, table);
  } else if (!table || !table->defined || !has_modifier(event.position, {"exists"})) {
    table = definition(event);
    if (table->contents.query != nullptr) {
      table->contents.catalog = catalog_at(viewer, event.position.script->search_path(event.position.index));
    }
  }
}

void Resolver::replay_alter(const Event& event, MaybeTable& table) {
  const Script& script = *event.position.script;
  const syntax::FoundStatement& found = found_at(event.position);
  const ast::Statement* statement = script.try_parse(event.position.index);
  const auto* change = statement != nullptr ? statement->as<ast::AlterTable>() : nullptr;
  if (change == nullptr) {
    if (!table) return;
    table->open = true;
    return cast_doubt(*table);
  }
  const catalog::SearchPath search_path = script.search_path(event.position.index);
  const bool is_subject = search_path.complete(change->name) == event.path;
  for (const ast::AlterTable::Change& step : change->changes) {
    const auto* rename = std::get_if<ast::AlterTable::Rename>(&step);
    const auto* swap = std::get_if<ast::AlterTable::Swap>(&step);
    if (rename == nullptr && swap == nullptr) {
      if (!table) table = catalog::undefined_table(found.objects.front(), event.path);
      alter(*table, step, script_.dialect());
    } else if (rename != nullptr && is_subject) {
      table = std::nullopt;
    } else if (defining_.size() < deepest_definition && defining_.emplace(&script, event.position.index).second) {
      const ast::QualifiedName& other = is_subject ? swap->with : change->name;
      const ast::QualifiedName& own = is_subject ? change->name : rename != nullptr ? rename->to : swap->with;
      table = in_script(event.position, other, search_path.complete(other));
      defining_.erase({&script, event.position.index});
      if (!table) continue;
      table->id = catalog::id_of(event.path);
      table->name = catalog::written_name(own);
      if (table->kind == Table::Kind::Table) table->contents = {};
    }
  }
}

const Table& Resolver::definition(const Event& event) {
  const Script& script = *event.position.script;
  const std::pair key{&script, event.position.index};
  if (const auto known = definitions_.find(key); known != definitions_.end()) return known->second;

  // Stands where the definition cannot be read, and meanwhile for one that is made of itself.
  Table& table = definitions_[key] = catalog::undefined_table(found_at(event.position).objects.front(), event.path);
  table.doubtful = true;
  const ast::Statement* statement = script.try_parse(event.position.index);
  if (statement == nullptr || defining_.size() >= deepest_definition) return table;
  defining_.insert(key);
  const DdlContext context{event.path, catalog_at(event.position, script.search_path(event.position.index)),
                           script_.dialect()};
  std::visit(
      [&](const auto& create) {
        if constexpr (requires { define(create, context); }) table = define(create, context);
      },
      statement->node);
  defining_.erase(key);
  if (found_at(event.position).one_of_several) {
    table.open = true;
    cast_doubt(table);
  }
  return table;
}

}  // namespace mergelint::script
