#include "script/resolver.hpp"

#include <algorithm>

#include "script/candidates.hpp"
#include "script/contents.hpp"
#include "script/lapsed_keys.hpp"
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
  remove_lapsed_keys(*table, name.last().text, *position.script, position.index, library_);
  declare(*table, name, path);
  return found_[key] = std::make_shared<const Table>(std::move(*table));
}

Resolver::Events Resolver::events_in(const Script& script, const std::string& key, const catalog::Path& path) {
  Events events;
  for (const size_t index : script.statements_naming(key)) {
    const syntax::FoundStatement& found = script.statements()[index];
    if (found.kind == Kind::Routine || found.kind == Kind::Use || found.kind == Kind::Set) continue;
    for (const ast::QualifiedName& object : found.objects) {
      if (object.empty() || object.last().key != key) continue;
      catalog::Path named = script.search_path(index).complete(object);
      if (!catalog::may_be_same(named, path)) continue;
      events.push_back({{&script, index}, std::move(named)});
      break;
    }
  }
  return events;
}

Resolver::MaybeTable Resolver::in_script(Position position, const ast::QualifiedName& name, const catalog::Path& path) {
  const Script& script = *position.script;
  const Events all = events_in(script, name.last().key, path);
  const size_t routine = script.routine_of(position.index);
  Events ddl;
  size_t best = 0;
  for (const Event& event : all) {
    const size_t index = event.position.index;
    const size_t around = script.routine_of(index);
    if (index >= position.index || !is_ddl(found_at(event.position).kind) || (around != routine && around != 0))
      continue;
    ddl.push_back(event);
    if (creates(found_at(event.position).kind)) best = std::max(best, closeness(event.path, path));
  }
  std::erase_if(ddl,
                [&](const Event& e) { return creates(found_at(e.position).kind) && closeness(e.path, path) < best; });

  const auto is_sure = [&](const Event& event) {
    const size_t end = script.routine_of(event.position.index) == routine ? position.index : script.statements().size();
    return script.always_precedes(event.position.index, end);
  };
  const auto starts_anew = [&](const Event& event) {
    return creates(found_at(event.position).kind) && is_sure(event) && !has_modifier(event.position, {"exists"});
  };
  const auto last_start = std::find_if(ddl.rbegin(), ddl.rend(), starts_anew);
  MaybeTable table;
  if (last_start != ddl.rend()) {
    ddl.erase(ddl.begin(), last_start.base() - 1);
  } else if (best == 0) {
    table = outside(position, name, path);
  }
  const catalog::Path* created_as = nullptr;
  for (const Event& event : ddl) {
    MaybeTable before = is_sure(event) ? std::nullopt : table;
    replay(event, position, table);
    if (before) table = table ? reconcile({*before, *table}) : before;
    if (creates(found_at(event.position).kind)) created_as = &event.path;
  }
  if (!table) return table;
  // A short name that fits tables of two schemas may be either.
  for (const Event& event : all) {
    const bool rival = created_as != nullptr && creates(found_at(event.position).kind) &&
                       closeness(event.path, path) == best && !catalog::may_be_same(event.path, *created_as);
    if (rival) cast_doubt(*table);
  }

  std::vector<size_t> naming;
  for (const Event& event : all) naming.push_back(event.position.index);
  if (table->kind == Table::Kind::Table && !table->doubtful) {
    if (auto filling = find_filling(script, naming, *table, position.index)) {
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
