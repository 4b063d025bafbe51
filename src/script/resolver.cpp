#include "script/resolver.hpp"

#include <algorithm>

#include "script/candidates.hpp"
#include "script/contents.hpp"
#include "script/ddl.hpp"
#include "script/lapsed_keys.hpp"
#include "script/migration.hpp"
#include "script/neighbours.hpp"
#include "syntax/scanner.hpp"
#include "text/ascii.hpp"

namespace mergelint::script {
namespace {

using catalog::Table;
using Kind = syntax::StatementKind;

/// Past these a name is too common, or a chain of definitions too long, to say anything of the table.
constexpr size_t most_definitions = 24;
constexpr size_t deepest_definition = 200;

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

const syntax::FoundStatement& found_at(Position position) { return position.script->statements()[position.index]; }

bool creates(Kind kind) {
  return kind == Kind::CreateTable || kind == Kind::CreateView || kind == Kind::CreateStream ||
         kind == Kind::CreateSequence;
}

bool is_ddl(Kind kind) { return creates(kind) || kind == Kind::AlterTable || kind == Kind::Drop; }

/// Whether a CREATE has one of these words before the name. This spares parsing it.
bool has_modifier(Position position, std::initializer_list<std::string_view> words) {
  const syntax::FoundStatement& found = found_at(position);
  const Span name = found.objects.front().span;
  if (!creates(found.kind) || !found.span.contains(name)) return false;
  for (const syntax::Token& token :
       syntax::scan({name.fragment, found.span.begin, name.begin}, position.script->dialect())) {
    const auto is_it = [&](std::string_view word) { return equals_ignoring_case(token.span.text(), word); };
    if (std::any_of(words.begin(), words.end(), is_it)) return true;
  }
  return false;
}

bool is_temporary(Position position) {
  const std::string& name = found_at(position).objects.front().last().text;
  return name.starts_with('#') || name.starts_with('@') || has_modifier(position, {"temp", "temporary", "volatile"});
}

bool only_adds(const ast::AlterTable::Change& change) {
  return std::holds_alternative<ast::ColumnDef>(change) || std::holds_alternative<ast::Constraint>(change) ||
         std::holds_alternative<ast::Layout>(change);
}

bool is_default_schema(const std::string& key) {
  return key == "public" || key == "dbo" || key == "main" || key == "default" || key.starts_with('?');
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

Resolver::MaybeTable Resolver::outside(Position position, const ast::QualifiedName& name, const catalog::Path& path) {
  const std::string& word = name.last().text;
  if (MaybeTable table = among(library_.schema_scripts(word), position, name, path, true)) return table;
  std::vector<const Script*> scripts = project_with(library_, word, script_);
  std::erase_if(scripts, [&](const Script* script) {
    const Dialect other = script->dialect();
    return other != script_.dialect() && other != default_dialect && script_.dialect() != default_dialect;
  });
  MaybeTable table = among(scripts, position, name, path, false);
  MaybeTable exported = exported_table(library_.exported_tables(word), path);
  if (!exported || !exported->defined || exported->open || (table && table->kind != Table::Kind::Table)) return table;
  // An export lists no keys.
  for (const catalog::Key& key : table ? table->keys : std::vector<catalog::Key>{}) {
    const auto has = [&](const std::string& column) { return exported->find_column(column).has_value(); };
    if (std::all_of(key.columns.begin(), key.columns.end(), has)) exported->keys.push_back(key);
  }
  return exported;
}

Resolver::MaybeTable Resolver::among(const std::vector<const Script*>& scripts, Position position,
                                     const ast::QualifiedName& name, const catalog::Path& path,
                                     bool trusts_short_names) {
  // Each history gives one definition. All migrations make one history, up to the one that is being read.
  const auto own_version = migration_version(position.script->path());
  std::multimap<std::vector<unsigned long long>, Events> migrations;
  std::vector<Events> histories;
  for (const Script* script : scripts) {
    Events events = events_in(*script, name.last().key, path);
    const bool is_own = script == position.script;
    const size_t routine = script->routine_of(position.index);
    std::erase_if(events, [&](const Event& event) {
      const Kind kind = found_at(event.position).kind;
      const size_t around = script->routine_of(event.position.index);
      // What stands earlier in the same body is replayed there, and what stands later has not yet happened.
      const bool same_run = is_own && (around == routine || (around == 0 && event.position.index < position.index));
      return !is_ddl(kind) || same_run || (!is_own && creates(kind) && is_temporary(event.position));
    });
    const auto version = migration_version(script->path());
    if (events.empty() || (version && own_version && !is_own && *version >= *own_version)) continue;
    if (version) {
      migrations.emplace(*version, std::move(events));
    } else {
      histories.push_back(std::move(events));
    }
  }
  Events migrated;
  for (const auto& [version, events] : migrations) migrated.insert(migrated.end(), events.begin(), events.end());
  histories.push_back(std::move(migrated));

  size_t best = 0;
  const auto defines = [&](const Event& event) {
    const syntax::FoundStatement& found = found_at(event.position);
    return creates(found.kind) || (found.kind == Kind::AlterTable && found.objects.size() > 1);
  };
  for (const Events& history : histories) {
    for (const Event& event : history) best = defines(event) ? std::max(best, closeness(event.path, path)) : best;
  }
  std::vector<Table> definitions;
  Events loose;
  bool short_name = false;
  for (Events& history : histories) {
    std::erase_if(history, [&](const Event& event) { return defines(event) && closeness(event.path, path) < best; });
    if (std::none_of(history.begin(), history.end(), defines)) {
      loose.insert(loose.end(), history.begin(), history.end());
      continue;
    }
    if (definitions.size() == most_definitions) return std::nullopt;
    std::map<std::string, MaybeTable> by_schema;
    for (const Event& event : history) {
      const Script& script = *event.position.script;
      const std::string schema = event.path.size() > 1 ? event.path[event.path.size() - 2] : "";
      const bool one_table = path.size() > 1 || (!defines(event) && by_schema.size() == 1);
      MaybeTable& table = one_table && !by_schema.empty() ? by_schema.begin()->second : by_schema[schema];
      const bool tidies_up = found_at(event.position).kind == Kind::Drop && !migration_version(script.path());
      if (!tidies_up) replay(event, {&script, script.statements().size()}, table);
      short_name = short_name || (defines(event) && schema.empty());
    }
    for (auto& [schema, table] : by_schema) {
      if (table) definitions.push_back(std::move(*table));
    }
  }

  MaybeTable table;
  if (!definitions.empty()) table = reconcile(definitions);
  for (const Event& event : loose) {
    const ast::Statement* statement = found_at(event.position).kind == Kind::AlterTable
                                          ? event.position.script->try_parse(event.position.index)
                                          : nullptr;
    const auto* change = statement != nullptr ? statement->as<ast::AlterTable>() : nullptr;
    if (found_at(event.position).kind == Kind::Drop) continue;
    replay_alter(event, table);
    // Nothing says whether this ran before or after the definition.
    if (table && (change == nullptr || !std::all_of(change->changes.begin(), change->changes.end(), only_adds))) {
      table->open = true;
      cast_doubt(*table);
    }
  }
  if (table && short_name && !trusts_short_names && name.parts.size() > 1 &&
      !is_default_schema(path[path.size() - 2])) {
    cast_doubt(*table);
  }
  return table;
}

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
