// What one statement of DDL does to a table.

#include <algorithm>
#include <utility>

#include "script/candidates.hpp"
#include "script/ddl.hpp"
#include "script/resolver.hpp"

namespace mergelint::script {
namespace {

using catalog::Table;
using syntax::StatementKind;

/// A longer chain of definitions that refer to one another is not followed.
constexpr size_t deepest_definition = 200;

/// An open, uncertain table, to stand for a definition that cannot be worked out.
Table stand_in(const Event& event) {
  ast::QualifiedName name = found_at(event.position).objects.front();
  // A dbt model's name is nowhere in its text.
  if (found_at(event.position).derived) name.span = {};
  Table table = catalog::undefined_table(name, event.path);
  table.uncertain = true;
  return table;
}

/// Whether the ALTER changes nothing that a proof could rest on, as with a comment.
bool only_describes(Position position) {
  const auto* alter = position.script->try_parse_as<ast::AlterTable>(position.index);
  return alter != nullptr && std::ranges::all_of(alter->changes, [](const ast::AlterTable::Change& change) {
           return std::holds_alternative<ast::ColumnDef>(change) || std::holds_alternative<ast::Layout>(change);
         });
}

std::shared_ptr<const SqlError> why_unreadable(Position position) {
  try {
    position.script->parse(position.index);
    return nullptr;
  } catch (const SqlError& error) {
    return std::make_shared<const SqlError>(error);
  }
}

}  // namespace

bool Resolver::reuse(const DerivedTable* known) {
  if (known == nullptr) return false;
  if (known->derivation.complete && defining_.size() + known->derivation.height > deepest_definition) return false;
  derivation_.add(known->derivation);
  return true;
}

void Resolver::replay(const Event& event, const Position& viewer, MaybeTable& table) {
  const Script& script = *event.position.script;
  const StatementKind kind = found_at(event.position).kind;
  if (kind == StatementKind::Drop) {
    table = std::nullopt;
  } else if (kind == StatementKind::AlterTable) {
    replay_alter(event, table);
    if (table && event.inexact && !only_describes(event.position)) table->inexact = true;
  } else if (!table || !table->defined || !found_at(event.position).conditional) {
    table = *definition(event);
    if (table->contents.query != nullptr)
      table->contents.catalog =
          catalog_at(viewer, script.body_search_path(event.position.index), &script != viewer.script);
  }
}

void Resolver::replay_alter(const Event& event, MaybeTable& table) {
  const Script& script = *event.position.script;
  const syntax::FoundStatement& found = found_at(event.position);
  const auto* change = script.try_parse_as<ast::AlterTable>(event.position.index);
  if (change == nullptr) {
    if (!table) return;
    table->open = true;
    table->unreadable = why_unreadable(event.position);
    return mark_uncertain(*table);
  }
  if (table) read_options(*table, found.span, dialect_);
  if (const auto& names = change->renamed_constraint; table && names) {
    const auto follow = [&](auto& name) {
      if (name == names->first.key) name = names->second.key;
    };
    for (catalog::Key& key : table->keys) follow(key.constraint_name);
    for (catalog::Check& check : table->checks) follow(check.constraint_name);
    for (catalog::Column& column : table->columns) follow(column.not_null_name);
  }
  const bool is_subject = script.object_path(event.position.index, 0) == event.path;
  for (const ast::AlterTable::Change& step : change->changes) {
    const auto* rename = std::get_if<ast::AlterTable::Rename>(&step);
    const auto* swap = std::get_if<ast::AlterTable::Swap>(&step);
    if (rename == nullptr && swap == nullptr) {
      if (!table) table = catalog::undefined_table(found.objects.front(), event.path);
      alter(*table, step, dialect_);
    } else if (rename != nullptr && is_subject) {
      table = std::nullopt;
    } else if (const std::pair key{&script, event.position.index};
               defining_.size() >= deepest_definition || std::ranges::count(defining_, key) > 0) {
      derivation_.complete = false;
      if (table) mark_uncertain(*table);
    } else {
      const ast::QualifiedName& other = is_subject ? swap->with : change->name;
      const ast::QualifiedName& own = is_subject ? change->name : rename != nullptr ? rename->to : swap->with;
      defining_.push_back(key);
      const Derivation outer = std::exchange(derivation_, {});
      table = in_script(event.position, other,
                        script.object_path(event.position.index, is_subject && found.objects.size() > 1 ? 1 : 0));
      ++derivation_.height;
      derivation_.add(outer);
      defining_.pop_back();
      if (!table) continue;
      table->id = catalog::id_of(event.path);
      table->name = catalog::written_name(own);
      if (table->kind == Table::Kind::Table) table->contents = {};
    }
  }
}

Table Resolver::define(const Event& event) {
  const Script& script = *event.position.script;
  const size_t index = event.position.index;
  const DdlContext context{event.path, catalog_at(event.position, script.body_search_path(index)), dialect_};
  Table table = stand_in(event);
  const auto define_from = [&](const ast::Statement& statement) {
    std::visit(
        [&](const auto& create) {
          if constexpr (requires { script::define(create, context); }) table = script::define(create, context);
        },
        statement.node);
    read_options(table, statement.span, dialect_);
  };
  try {
    const syntax::FoundStatement& found = found_at(event.position);
    if (found.kind == StatementKind::CreateTable && (found.derived || names_.holds(script, event.path))) {
      // The table is cached and points into the tree, so keep the tree alive, but drop the query, which is most of it.
      const std::shared_ptr<ast::Statement> tree = script.parse_anew(index);
      define_from(*tree);
      if (auto* create = std::get_if<ast::CreateTable>(&tree->node)) create->query.reset();
      names_.replays().keep_alive(tree);
    } else {
      define_from(script.parse(index));
    }
  } catch (const SqlError& error) {
    table.unreadable = std::make_shared<const SqlError>(error.code, error.what(),
                                                        error.span ? error.span : found_at(event.position).keyword);
  }
  if (found_at(event.position).one_of_several()) {
    table.open = true;
    mark_uncertain(table);
  }
  return table;
}

catalog::TablePtr Resolver::definition(const Event& event) {
  const Script& script = *event.position.script;
  const std::pair key{&script, event.position.index};
  const ReplayCache::Key shared_key{&script, event.position.index, dialect_};
  if (const auto known = definitions_.find(key); known != definitions_.end() && reuse(&known->second))
    return known->second.table;
  const bool is_shared =
      found_at(event.position).kind == StatementKind::CreateTable && names_.holds(script, event.path);
  if (const DerivedTable* known = is_shared ? names_.replays().find(shared_key) : nullptr; reuse(known))
    return known->table;

  // Cache a stand-in first, which is what a definition that refers to itself will find.
  DerivedTable& derived = definitions_[key] = {std::make_shared<const Table>(stand_in(event)), {.complete = false}};
  if (defining_.size() < deepest_definition) {
    const Derivation outer = std::exchange(derivation_, {});
    defining_.push_back(key);
    derived.table = std::make_shared<const Table>(define(event));
    defining_.pop_back();
    derived.derivation = std::exchange(derivation_, outer);
    ++derived.derivation.height;
    if (is_shared && derived.derivation.complete) names_.replays().add(shared_key, derived);
  }
  derivation_.add(derived.derivation);
  return derived.table;
}

}  // namespace mergelint::script
