#include "script/resolver.hpp"

#include <algorithm>
#include <ranges>

#include "script/candidates.hpp"
#include "script/contents.hpp"
#include "script/neighbours.hpp"

namespace mergelint::script {
namespace {

using catalog::Table;
using Kind = syntax::StatementKind;

class CatalogAt final : public catalog::Catalog {
 public:
  CatalogAt(Resolver& resolver, Position position, catalog::SearchPath search_path)
      : resolver_(resolver), position_(position), search_path_(std::move(search_path)) {}

  catalog::TablePtr find(const ast::QualifiedName& name) const override {
    return resolver_.find(position_, name, search_path_.complete(name));
  }

  bool has_variable(std::string_view key) const override {
    const syntax::Outline& outline = position_.script->outline();
    if (position_.index >= outline.statements.size()) return false;
    for (size_t scope = outline.statements[position_.index].scope;; scope = outline.scopes[scope].parent) {
      const auto& variables = outline.scopes[scope].variables;
      if (std::find(variables.begin(), variables.end(), key) != variables.end()) return true;
      if (scope == 0) return false;
    }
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
};

/// A statement outside the reader's routine has, if the whole file runs it.
bool has_surely_run(Position earlier, Position reader) {
  const Script& script = *reader.script;
  const bool same_routine = script.routine_of(earlier.index) == script.routine_of(reader.index);
  return script.always_precedes(earlier.index, same_routine ? reader.index : script.statements().size());
}

}  // namespace

std::shared_ptr<const catalog::Catalog> Resolver::catalog_at(Position position, catalog::SearchPath search_path) {
  return std::make_shared<const CatalogAt>(*this, position, std::move(search_path));
}

catalog::TablePtr Resolver::find(Position position, const ast::QualifiedName& name, const catalog::Path& path) {
  const std::tuple key{position.script, position.index, catalog::id_of(path)};
  if (const auto known = found_.find(key); known != found_.end()) return known->second;
  MaybeTable table = in_script(position, name, path);
  if (!table) table = catalog::undefined_table(name, path);
  // Two schemas may each have a table of this name, which DDL without a schema must not make one.
  if (std::count(table->id.begin(), table->id.end(), '.') + 1 <= static_cast<std::ptrdiff_t>(path.size())) {
    table->id = catalog::id_of(path);
  }
  if (const MaybeTable exported = exported_table(library_.exported_tables(name.last().text), path)) {
    add_exported_facts(*table, *exported);
  }
  lapsed_keys_.remove(*table, name.last().text, position);
  declare(*table, name, path);
  return found_[key] = std::make_shared<const Table>(std::move(*table));
}

const Resolver::Mentions& Resolver::mentions_in(const Script& script, const std::string& key,
                                                const catalog::Path& path) {
  static const Mentions none;
  const std::vector<size_t>& naming = script.statements_naming(key);
  if (naming.empty()) return none;
  const Script* const address = &script;
  if (const auto known = mentions_.find(std::tie(address, key, path)); known != mentions_.end()) return known->second;
  Mentions& mentions = mentions_[{address, key, path}];
  for (const size_t index : naming) {
    const syntax::FoundStatement& found = script.statements()[index];
    if (found.kind == Kind::Routine || found.kind == Kind::Use || found.kind == Kind::Set) continue;
    for (const ast::QualifiedName& object : found.objects) {
      if (object.empty() || object.last().key != key) continue;
      catalog::Path named = script.search_path(index).complete(object);
      if (!catalog::may_be_same(named, path)) continue;
      mentions.statements.push_back(index);
      if (creates(found.kind) && std::ranges::count(mentions.created, named) == 0) mentions.created.push_back(named);
      if (is_ddl(found.kind)) mentions.ddl.push_back({{&script, index}, std::move(named)});
      break;
    }
  }
  return mentions;
}

Resolver::Prelude Resolver::prelude_of(Position position, const Mentions& mentions, const catalog::Path& path) {
  const Script& script = *position.script;
  const size_t routine = script.routine_of(position.index);
  const auto end =
      std::ranges::partition_point(mentions.ddl, [&](const Event& e) { return e.position.index < position.index; });
  auto met = std::ranges::subrange(mentions.ddl.begin(), end) | std::views::reverse |
             std::views::filter([&](const Event& event) {
               const size_t around = script.routine_of(event.position.index);
               return around == routine || around == 0;
             });
  size_t closest = 0;
  for (const catalog::Path& created : mentions.created) closest = std::max(closest, closeness(created, path));

  Prelude prelude;
  for (const Event& event : met) {
    if (creates(found_at(event.position).kind))
      prelude.closeness = std::max(prelude.closeness, closeness(event.path, path));
    if (prelude.closeness == closest) break;
  }
  for (const Event& event : met) {
    const bool is_create = creates(found_at(event.position).kind);
    if (is_create && closeness(event.path, path) < prelude.closeness) continue;
    prelude.events.push_back(&event);
    prelude.starts_anew =
        is_create && has_surely_run(event.position, position) && !has_modifier(event.position, {"exists"});
    if (prelude.starts_anew) break;
  }
  std::ranges::reverse(prelude.events);
  return prelude;
}

Resolver::MaybeTable Resolver::in_script(Position position, const ast::QualifiedName& name, const catalog::Path& path) {
  const Script& script = *position.script;
  const Mentions& mentions = mentions_in(script, name.last().key, path);
  const Prelude prelude = prelude_of(position, mentions, path);
  MaybeTable table;
  if (!prelude.starts_anew && prelude.closeness == 0) table = outside(position, name, path);
  const catalog::Path* created_as = nullptr;
  for (const Event* event : prelude.events) {
    MaybeTable before = has_surely_run(event->position, position) ? std::nullopt : table;
    replay(*event, position, table);
    if (before) table = table ? reconcile({*before, *table}) : before;
    if (creates(found_at(event->position).kind)) created_as = &event->path;
  }
  if (!table) return table;
  // A short name that fits tables of two schemas may be either.
  const auto is_rival = [&](const catalog::Path& other) {
    return closeness(other, path) == prelude.closeness && !catalog::may_be_same(other, *created_as);
  };
  if (created_as != nullptr && std::ranges::any_of(mentions.created, is_rival)) cast_doubt(*table);

  if (table->kind == Table::Kind::Table && !table->doubtful) {
    if (auto filling = find_filling(script, mentions.statements, *table, position.index)) {
      const size_t at = filling->statement;
      table->contents = {filling->query, catalog_at({&script, at}, script.search_path(at)),
                         std::move(filling->columns)};
    }
  }
  return table;
}

void Resolver::declare(Table& table, const ast::QualifiedName& name, const catalog::Path& path) const {
  const std::string& word = name.last().text;
  std::vector<const catalog::Declaration*> declarations = library_.declarations(word);
  for (const Script* script : scripts_holding(library_, word, script_)) {
    for (const catalog::Declaration& declaration : script->declarations()) declarations.push_back(&declaration);
  }
  for (const catalog::Declaration* declaration : declarations) {
    if (catalog::may_be_same(catalog::path_of(declaration->table), path)) catalog::apply(*declaration, table);
  }
}

}  // namespace mergelint::script
