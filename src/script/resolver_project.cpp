// What other files say of a name: the schema paths, the migrations and the project's loose DDL.

#include <algorithm>

#include "script/candidates.hpp"
#include "script/migration.hpp"
#include "script/neighbours.hpp"
#include "script/resolver.hpp"
#include "syntax/statement.hpp"

namespace mergelint::script {
namespace {

using catalog::Table;
using Kind = syntax::StatementKind;

/// Past this a name is too common to say anything of the table.
constexpr size_t most_definitions = 24;

bool only_adds(const ast::AlterTable::Change& change) {
  return std::holds_alternative<ast::ColumnDef>(change) || std::holds_alternative<ast::Constraint>(change) ||
         std::holds_alternative<ast::Layout>(change);
}

bool is_default_schema(const std::string& key) {
  return key == "public" || key == "dbo" || key == "main" || key == "default" || key.starts_with('?');
}

std::string schema_of(const catalog::Path& path) { return path.size() > 1 ? path[path.size() - 2] : ""; }

/// A CREATE, or an ALTER that renames or swaps.
bool defines(Position position) {
  const syntax::FoundStatement& found = found_at(position);
  return creates(found.kind) || (found.kind == Kind::AlterTable && found.objects.size() > 1);
}

}  // namespace

Resolver::MaybeTable Resolver::outside(Position position, const ast::QualifiedName& name, const catalog::Path& path) {
  const std::string& word = name.last().text;
  if (MaybeTable table = among(library_.schema_scripts(word), position, name, path, Source::Schema)) return table;
  std::vector<const Script*> scripts = project_with(library_, word, script_);
  std::erase_if(scripts, [&](const Script* script) {
    const Dialect other = script->dialect();
    return other != script_.dialect() && other != default_dialect && script_.dialect() != default_dialect;
  });
  MaybeTable table = among(scripts, position, name, path, Source::Project);
  MaybeTable exported = exported_table(library_.exported_tables(word), path);
  if (!exported || !exported->defined || exported->open || (table && table->kind != Table::Kind::Table)) return table;
  // An export lists no keys.
  for (const catalog::Key& key : table ? table->keys : std::vector<catalog::Key>{}) {
    const auto has = [&](const std::string& column) { return exported->find_column(column).has_value(); };
    if (std::all_of(key.columns.begin(), key.columns.end(), has)) exported->keys.push_back(key);
  }
  return exported;
}

std::vector<Resolver::Events> Resolver::histories_in(const std::vector<const Script*>& scripts, Position position,
                                                     const std::string& key, const catalog::Path& path) {
  std::multimap<std::vector<unsigned long long>, Events> migrations;
  std::vector<Events> histories;
  for (const Script* script : scripts) {
    Events events = mentions_in(*script, key, path).ddl;
    if (events.empty()) continue;
    const bool is_own = script == position.script;
    const size_t routine = script->routine_of(position.index);
    std::erase_if(events, [&](const Event& event) {
      const Kind kind = found_at(event.position).kind;
      const size_t around = script->routine_of(event.position.index);
      // What stands earlier in the same body is replayed there, and what stands later has not yet happened.
      const bool same_run = is_own && (around == routine || (around == 0 && event.position.index < position.index));
      return same_run || (!is_own && creates(kind) && is_temporary(event.position));
    });
    const auto version = migration_version(script->path());
    const auto own_version = version ? migration_version(position.script->path()) : std::nullopt;
    if (events.empty() || (version && own_version && !is_own && *version >= *own_version)) continue;
    if (version) {
      migrations.emplace(*version, std::move(events));
    } else {
      histories.push_back(std::move(events));
    }
  }
  Events& migrated = histories.emplace_back();
  for (const auto& [version, events] : migrations) migrated.insert(migrated.end(), events.begin(), events.end());
  return histories;
}

void Resolver::replay_history(const Events& history, const catalog::Path& path, std::vector<Table>& definitions) {
  std::map<std::string, MaybeTable> by_schema;
  for (const Event& event : history) {
    const Script& script = *event.position.script;
    const std::string schema = schema_of(event.path);
    const bool one_table = path.size() > 1 || (!defines(event.position) && by_schema.size() == 1);
    MaybeTable& table = one_table && !by_schema.empty() ? by_schema.begin()->second : by_schema[schema];
    const bool tidies_up = found_at(event.position).kind == Kind::Drop && !migration_version(script.path());
    if (!tidies_up) replay(event, {&script, script.statements().size()}, table);
  }
  for (auto& [schema, table] : by_schema) {
    if (table) definitions.push_back(std::move(*table));
  }
}

void Resolver::replay_unordered(const Event& event, MaybeTable& table) {
  if (found_at(event.position).kind == Kind::Drop) return;
  const ast::Statement* statement = event.position.script->try_parse(event.position.index);
  const auto* change = statement != nullptr ? statement->as<ast::AlterTable>() : nullptr;
  replay_alter(event, table);
  if (table && (change == nullptr || !std::ranges::all_of(change->changes, only_adds))) {
    table->open = true;
    cast_doubt(*table);
  }
}

Resolver::MaybeTable Resolver::among(const std::vector<const Script*>& scripts, Position position,
                                     const ast::QualifiedName& name, const catalog::Path& path, Source source) {
  std::vector<Events> histories = histories_in(scripts, position, name.last().key, path);
  if (histories.size() == 1 && histories.front().empty()) return std::nullopt;
  const auto fit = [&](const Event& event) { return defines(event.position) ? closeness(event.path, path) : 0; };
  size_t best = 0;
  for (const Events& history : histories) {
    for (const Event& event : history) best = std::max(best, fit(event));
  }
  std::vector<Table> definitions;
  Events unordered;
  bool short_name = false;
  bool only_loose = true;
  for (Events& history : histories) {
    std::erase_if(history, [&](const Event& event) { return defines(event.position) && fit(event) < best; });
    if (std::ranges::none_of(history, defines, &Event::position)) {
      unordered.insert(unordered.end(), history.begin(), history.end());
      continue;
    }
    if (definitions.size() == most_definitions) return std::nullopt;
    replay_history(history, path, definitions);
    for (const Event& event : history) {
      short_name = short_name || (defines(event.position) && schema_of(event.path).empty());
    }
    const Script& holder = *history.front().position.script;
    only_loose = only_loose && &holder != &script_ && !migration_version(holder.path());
  }

  MaybeTable table;
  if (!definitions.empty()) table = reconcile(definitions);
  for (const Event& event : unordered) replay_unordered(event, table);
  if (!table || source == Source::Schema) return table;
  if (short_name && name.parts.size() > 1 && !is_default_schema(schema_of(path))) cast_doubt(*table);
  if (only_loose && loose_ddl_ == LooseDdl::Doubted) {
    table->open = true;
    cast_doubt(*table);
  }
  return table;
}

}  // namespace mergelint::script
