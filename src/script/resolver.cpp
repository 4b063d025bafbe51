#include "script/resolver.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "catalog/measurements.hpp"
#include "dialect/binding.hpp"
#include "dialect/execution.hpp"
#include "script/candidates.hpp"
#include "script/contents.hpp"
#include "script/declarations.hpp"
#include "syntax/print/style.hpp"

namespace mergelint::script {
namespace {

using catalog::Table;
using syntax::StatementKind;

class CatalogAt final : public catalog::Catalog {
 public:
  CatalogAt(Resolver& resolver, Position position, catalog::SearchPath search_path, bool through_other_script)
      : resolver_(resolver),
        position_(position),
        search_path_(std::move(search_path)),
        through_other_script_(through_other_script) {}

  catalog::TablePtr find(const ast::QualifiedName& name) const override {
    catalog::TablePtr table = resolver_.find(position_, name, search_path_);
    if (!through_other_script_ || !table->temporary) return table;
    // Engines differ on whether a session's temporary table hides the one that a view was made on.
    const auto hiding = std::make_shared<Table>(*table);
    hiding->inexact = true;
    mark_uncertain(*hiding);
    return hiding;
  }

  bool has_variable(std::string_view key) const override {
    return position_.script->has_variable(position_.index, key);
  }

  bool in_routine() const override {
    const auto& statements = position_.script->statements();
    return position_.index < statements.size() && statements[position_.index].scope != 0;
  }

  bool is_partial() const override { return true; }

 private:
  Resolver& resolver_;
  Position position_;
  catalog::SearchPath search_path_;
  bool through_other_script_;
};

/// Whether `earlier` has surely run before `reader`. One outside the reader's routine has, if the file always runs it.
bool has_surely_run(Position earlier, Position reader) {
  const Script& script = *reader.script;
  const bool same_routine = script.routine_of(earlier.index) == script.routine_of(reader.index);
  const size_t end = same_routine ? reader.index : script.statements().size();
  return script.always_precedes(earlier.index, end) &&
         (execution(script.dialect()).ddl_commits || !script.is_rolled_back(earlier.index, end));
}

/// The name as it is written, after the parts that the search path adds.
std::string qualified(const ast::QualifiedName& name, const catalog::Path& path, Dialect dialect) {
  std::string text = catalog::path_sql({path.begin(), path.end() - static_cast<ptrdiff_t>(name.parts.size())}, dialect);
  for (const ast::Name& part : name.parts) {
    if (!text.empty() || &part != &name.parts.front()) text += '.';
    text += part.quoted && !part.placeholder ? syntax::spell_name(part.text, part.key, dialect) : part.text;
  }
  return text;
}

/// Whether the statement also names the table another way. `guest` beside `staging.guest` means two tables.
bool also_names(Position position, const std::string& id, const catalog::Path& path) {
  const std::vector<Script::Use>& uses = position.script->uses_of(path.back());
  const auto own = std::ranges::equal_range(uses, position.index, {}, &Script::Use::statement);
  const auto is_other = [&](const Script::Use& use) { return use.path != path && catalog::id_of(use.path) == id; };
  return position.script->search_path(position.index).further_schemas.empty() && std::ranges::any_of(own, is_other);
}

}  // namespace

bool outlives_its_migration(Position position) {
  const Script& script = *position.script;
  const ast::QualifiedName& name = script.outline().scopes[script.routine_of(position.index)].name;
  if (!script.version() || name.empty()) return false;
  return std::ranges::none_of(script.statements_naming(name.last().key), [&](size_t later) {
    return later > position.index && script.statements()[later].kind == StatementKind::Routine;
  });
}

std::shared_ptr<const catalog::Catalog> Resolver::catalog_at(Position position, catalog::SearchPath search_path,
                                                             bool through_other_script) {
  return std::make_shared<const CatalogAt>(*this, position, std::move(search_path), through_other_script);
}

catalog::TablePtr Resolver::find(Position position, const ast::QualifiedName& name,
                                 const catalog::SearchPath& search_path) {
  const std::tuple key{position.script, position.index, catalog::id_of(search_path.complete(name))};
  if (const auto known = found_.find(key); known != found_.end() && reuse(&known->second)) return known->second.table;
  const Derivation outer = std::exchange(derivation_, {});
  const auto table = std::make_shared<const Table>(resolve(position, name, search_path));
  found_[key] = {table, derivation_};
  derivation_.add(outer);
  return table;
}

Table Resolver::resolve(Position position, const ast::QualifiedName& name, const catalog::SearchPath& search_path) {
  const auto in_schema = [&](const std::string& schema) {
    return catalog::SearchPath{search_path.database, schema}.complete(name);
  };
  const bool is_bare = name.parts.size() == 1;
  catalog::Path path = search_path.complete(name);
  if (is_bare && !search_path.preferred_schema.empty() &&
      names_.is_defined(in_schema(search_path.preferred_schema), dialect_)) {
    path = in_schema(search_path.preferred_schema);
  }
  MaybeTable table = in_script(position, name, path);
  for (size_t i = 0; is_bare && !table && i < search_path.further_schemas.size(); ++i) {
    // Inexact, since a schema earlier in the search path may have such a table, without DDL in the project.
    table = in_script(position, name, in_schema(search_path.further_schemas[i]));
    if (table) table->inexact = true;
  }
  if (!table || (table->inexact && also_names(position, table->id, path))) table = catalog::undefined_table(name, path);
  // Keep the full name as the id: `a.t` and `b.t` are two tables, even if both nearly match DDL for plain `t`.
  const auto parts = static_cast<size_t>(std::ranges::count(table->id, '.')) + 1;
  const bool says_more = table->defined && parts > path.size();
  if (table->inexact && !says_more) table->id = catalog::id_of(path);
  table->qualified_name = says_more ? table->name : qualified(name, path, dialect_);
  if (const MaybeTable exported = exported_table(names_.exported(path), path, dialect_))
    add_exported_facts(*table, *exported);
  hazards_.apply(*table, path, position);
  if (table->defined && binding_facts(dialect_).table_names_have_case && !table->name.ends_with(name.last().text))
    table->inexact = true;
  declare(*table, position, path);
  library_.measurements().apply(search_path.complete(name), *table);
  return std::move(*table);
}

const Resolver::Mentions& Resolver::mentions_in(const Script& script, const std::string& key,
                                                const catalog::Path& path) {
  static const Mentions none;
  const std::vector<size_t>& naming = script.statements_naming(key);
  if (naming.empty()) return none;
  const Script* const address = &script;
  if (const auto known = mentions_.find(std::tie(address, key, path)); known != mentions_.end()) return known->second;

  Mentions& mentions = mentions_[{address, key, path}];
  Events all;
  for (const size_t index : naming) {
    const syntax::FoundStatement& found = script.statements()[index];
    if (found.kind == StatementKind::Routine || found.kind == StatementKind::Use || found.kind == StatementKind::Set)
      continue;
    catalog::Path best;
    for (size_t object = 0; object < found.objects.size(); ++object) {
      if (found.objects[object].empty() || found.objects[object].last().key != key) continue;
      catalog::Path named = script.object_path(index, object);
      if (closeness(named, path, dialect_) > closeness(best, path, dialect_)) best = std::move(named);
    }
    if (best.empty()) continue;
    if (creates(found.kind) && std::ranges::count(mentions.created, best) == 0) mentions.created.push_back(best);
    all.push_back({{&script, index}, best, !catalog::is_same(best, path, dialect_)});
  }
  const auto is_defined = [&](const catalog::Path& name) {
    const auto is_it = [&](const catalog::Path& created) { return catalog::is_same(created, name, dialect_); };
    return std::ranges::any_of(mentions.created, is_it) || names_.is_defined(name, dialect_);
  };
  // Two names that each have a definition are two tables.
  std::erase_if(all, [&](const Event& event) { return event.inexact && is_defined(path) && is_defined(event.path); });
  for (Event& event : all) {
    mentions.statements.push_back(event.position.index);
    if (event.inexact) mentions.inexact.push_back(event.position.index);
    if (is_ddl(found_at(event.position).kind)) mentions.ddl.push_back(std::move(event));
  }
  return mentions;
}

Resolver::EarlierDdl Resolver::earlier_ddl_of(Position position, const Mentions& mentions,
                                              const catalog::Path& path) const {
  const Script& script = *position.script;
  const size_t routine = script.routine_of(position.index);
  const bool follows_file = mentions.ddl.empty() || !outlives_its_migration(position);
  const auto end =
      std::ranges::partition_point(mentions.ddl, [&](const Event& e) { return e.position.index < position.index; });
  auto met = std::ranges::subrange(mentions.ddl.begin(), end) | std::views::reverse |
             std::views::filter([&](const Event& event) {
               const size_t around = script.routine_of(event.position.index);
               return around == routine || (around == 0 && follows_file);
             });
  const auto fit = [&](const catalog::Path& defined) { return closeness(defined, path, dialect_); };
  size_t closest = 0;
  for (const catalog::Path& created : mentions.created) closest = std::max(closest, fit(created));

  EarlierDdl earlier_ddl;
  for (const Event& event : met) {
    if (creates(found_at(event.position).kind))
      earlier_ddl.closeness = std::max(earlier_ddl.closeness, fit(event.path));
    if (earlier_ddl.closeness == closest) break;
  }
  for (const Event& event : met) {
    const bool is_create = creates(found_at(event.position).kind);
    if (is_create && fit(event.path) < earlier_ddl.closeness) continue;
    earlier_ddl.events.push_back(&event);
    earlier_ddl.starts_anew =
        is_create && has_surely_run(event.position, position) && !found_at(event.position).conditional;
    if (earlier_ddl.starts_anew) break;
  }
  std::ranges::reverse(earlier_ddl.events);
  return earlier_ddl;
}

Resolver::MaybeTable Resolver::in_script(Position position, const ast::QualifiedName& name, const catalog::Path& path) {
  const Script& script = *position.script;
  const Mentions& mentions = mentions_in(script, name.last().key, path);
  const EarlierDdl earlier_ddl = earlier_ddl_of(position, mentions, path);
  MaybeTable table;
  if (!earlier_ddl.starts_anew && earlier_ddl.closeness == 0) table = outside(position, name, path);
  const catalog::Path* created_as = nullptr;
  for (const Event* event : earlier_ddl.events) {
    MaybeTable before = has_surely_run(event->position, position) ? std::nullopt : table;
    replay(*event, position, table);
    if (before) table = table ? reconcile({*before, *table}) : before;
    if (creates(found_at(event->position).kind)) created_as = &event->path;
  }
  if (!table) return table;

  if (created_as != nullptr && earlier_ddl.closeness != exact_fit) {
    mark_inexact(*table, *created_as, path);
    // A short name that fits tables of two schemas may be either.
    const auto is_rival = [&](const catalog::Path& other) {
      return closeness(other, path, dialect_) == earlier_ddl.closeness && !catalog::may_be_same(other, *created_as);
    };
    if (std::ranges::any_of(mentions.created, is_rival)) mark_uncertain(*table);
  }
  if (table->kind == Table::Kind::Table && !table->uncertain) {
    if (auto filling = find_filling(script, mentions.statements, *table, position.index)) {
      const size_t at = filling->statement;
      table->contents = {filling->query, catalog_at({&script, at}, script.search_path(at)),
                         std::move(filling->columns)};
      const auto is_inexact = [&](size_t index) { return std::ranges::binary_search(mentions.inexact, index); };
      table->inexact = table->inexact || is_inexact(at) || is_inexact(filling->emptied_by);
    }
  }
  return table;
}

void Resolver::declare(Table& table, Position position, const catalog::Path& path) const {
  for (const catalog::Declaration* fact : library_.tested_facts(path, dialect_)) catalog::apply(*fact, table);
  std::vector<const catalog::Declaration*> declarations;
  for (const auto& [declaration, script] : names_.declarations(path)) {
    if (script == nullptr || script->path() != position.script->path()) declarations.push_back(declaration);
  }
  for (const catalog::Declaration& own : position.script->declarations()) declarations.push_back(&own);
  for (const catalog::Declaration* declaration : declarations) {
    const Fit fit = fit_of(declaration->path, path, names_, dialect_);
    if (fit == Fit::None || (fit == Fit::Near && also_names(position, catalog::id_of(declaration->path), path)))
      continue;
    catalog::apply(*declaration, table);
    table.inexact = table.inexact || fit == Fit::Near;
  }
}

}  // namespace mergelint::script
