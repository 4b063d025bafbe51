// Resolves a name from other files: the schema paths, the migrations and the project's unversioned DDL.

#include <algorithm>
#include <utility>

#include "dialect/word_list.hpp"
#include "script/candidates.hpp"
#include "script/resolver.hpp"
#include "syntax/ast/statement.hpp"
#include "text/ascii.hpp"

namespace mergelint::script {
namespace {

using catalog::Table;
using syntax::StatementKind;

/// A name with more definitions than this is too common to tell anything about the table.
constexpr size_t most_definitions = 24;
/// While migrations are replayed, the table is cached after every so many statements.
constexpr size_t checkpoint_gap = 8;

bool only_adds(const ast::AlterTable::Change& change) {
  return std::holds_alternative<ast::ColumnDef>(change) || std::holds_alternative<ast::Constraint>(change) ||
         std::holds_alternative<ast::Layout>(change);
}

bool is_unversioned(Position position) {
  return !found_at(position).derived && !is_repeatable_migration(position.script->path());
}

/// Whether the script lies in a folder of tests that does not hold the reader too.
bool sets_up_a_test(Position position, const Script& reader) {
  const std::string& path = position.script->path();
  for (size_t begin = 0, end = 0; (end = path.find('/', begin)) != std::string::npos; begin = end + 1) {
    const bool holds_tests = is_listed("test tests testing testdata test-data test_data __tests__ mocks",
                                       to_lower(path.substr(begin, end - begin)));
    if (holds_tests && reader.path().compare(0, end + 1, path, 0, end + 1) != 0) return !found_at(position).derived;
  }
  return false;
}

bool starts_anew(const Event& event) {
  return creates(found_at(event.position).kind) && !found_at(event.position).conditional;
}

/// Combines DDL with a catalog export, which has the table's current columns but not its keys.
std::optional<Table> with_export(std::optional<Table> table, std::optional<Table> exported) {
  if (!exported || !exported->defined || exported->open) return table;
  if (!table) return exported;
  if (table->kind != Table::Kind::Table || (exported->inexact && !table->inexact)) return table;
  if (table->inexact && !exported->inexact) return exported;
  for (const catalog::Key& key : table->keys) {
    if (!exported->find_columns(key.columns)) continue;
    exported->keys.push_back(key);
    if (table->unversioned) exported->keys.back().trust = catalog::Trust::Unenforced;
  }
  return exported;
}

}  // namespace

Resolver::MaybeTable Resolver::outside(Position position, const ast::QualifiedName& name, const catalog::Path& path) {
  const std::string& key = name.last().key;
  if (MaybeTable table = defined_as(path, position, key, Source::Schema)) return table;
  MaybeTable table = defined_as(path, position, key, Source::Project);
  MaybeTable exported = exported_table(names_.exported(path), path, dialect_);
  if (!table && (!exported || exported->inexact || exported->open)) {
    if (MaybeTable near = nearly_defined_as(path, position, key, Source::Schema)) return near;
    table = nearly_defined_as(path, position, key, Source::Project);
  }
  return with_export(std::move(table), std::move(exported));
}

Events Resolver::events_beside(Position position, const std::string& key, const catalog::Path& path) {
  const Script& script = *position.script;
  const size_t routine = script.routine_of(position.index);
  Events events = mentions_in(script, key, path).ddl;
  std::erase_if(events, [&](const Event& event) {
    const size_t around = script.routine_of(event.position.index);
    // What stands earlier in the same body is replayed there, and what stands later has not yet happened.
    const bool same_run = around == routine || (around == 0 && event.position.index < position.index);
    // A routine that outlives its migration gets all but temporary tables from the migrations' history instead.
    const bool is_private = creates(found_at(event.position).kind) && is_temporary(event.position);
    return same_run || (event.inexact && defines(event.position)) || (!is_private && outlives_its_migration(position));
  });
  return events;
}

Resolver::MaybeTable Resolver::migrated(const History& history, size_t events, Position viewer) {
  const Derivation outer = std::exchange(derivation_, {});
  MaybeTable table;
  size_t done = events;
  for (; done > 0; --done) {
    const DerivedTable* kept = done % checkpoint_gap == 0 ? names_.replays().find({&history, done, dialect_}) : nullptr;
    if (reuse(kept)) {
      table = *kept->table;
      break;
    }
    if (done < events && starts_anew(history.migrated[done])) break;
  }
  while (done < events) {
    replay(history.migrated[done++], viewer, table);
    if (done % checkpoint_gap != 0 || !table || table->kind != Table::Kind::Table || !derivation_.complete) continue;
    names_.replays().add({&history, done, dialect_}, {std::make_shared<const Table>(*table), derivation_});
  }
  derivation_.add(outer);
  return table;
}

void Resolver::replay_unordered(const Event& event, MaybeTable& table) {
  if (found_at(event.position).kind == StatementKind::Drop) return;
  const auto* change = event.position.script->try_parse_as<ast::AlterTable>(event.position.index);
  replay(event, event.position, table);
  if (table && (change == nullptr || !std::ranges::all_of(change->changes, only_adds))) {
    table->open = true;
    mark_uncertain(*table);
  }
}

Resolver::MaybeTable Resolver::defined_as(const catalog::Path& path, Position position, const std::string& key,
                                          Source source) {
  const Script& own = *position.script;
  const Events beside = source == Source::Project ? events_beside(position, key, path) : Events();
  if (beside.empty() && !names_.has_ddl(path, source)) return std::nullopt;
  const History& history = names_.history(path, source, dialect_);
  if (history.unversioned.size() > most_definitions) return std::nullopt;
  const auto is_own = [&](const Event& event) { return event.position.script->path() == own.path(); };

  const auto is_earlier = [&](const Event& event) { return event.position.script->version() < own.version(); };
  const auto visible =
      std::ranges::subrange(history.migrated.begin(), own.version() && !outlives_its_migration(position)
                                                          ? std::ranges::partition_point(history.migrated, is_earlier)
                                                          : history.migrated.end());
  std::vector<Table> definitions;
  Events unordered;
  const auto add = [&](const auto& events, MaybeTable table, bool unversioned) {
    for (const Event& event : events) {
      const bool tidies_up = found_at(event.position).kind == StatementKind::Drop && !event.position.script->version();
      if (!tidies_up) replay(event, position, table);
    }
    if (table && unversioned) table->unversioned = true;
    if (table) definitions.push_back(std::move(*table));
  };
  for (const Events& events : history.unversioned) {
    if (!is_own(events.front())) add(events, {}, source == Source::Project && is_unversioned(events.front().position));
  }
  const bool is_migrated = std::ranges::any_of(visible, defines, &Event::position);
  if (is_migrated) {
    add(own.version() ? beside : Events(), migrated(history, visible.size(), position), false);
  } else {
    unordered.assign(visible.begin(), visible.end());
  }
  if (!is_migrated || !own.version()) {
    if (std::ranges::any_of(beside, defines, &Event::position)) {
      add(beside, {}, false);
    } else {
      std::ranges::copy(beside, std::back_inserter(unordered));
    }
  }
  std::ranges::remove_copy_if(history.unordered, std::back_inserter(unordered), is_own);

  MaybeTable table;
  if (!definitions.empty()) table = reconcile(definitions);
  // With only ALTERs under this name, leave the lookup to a definition under a name that nearly matches.
  if (!table &&
      std::ranges::any_of(names_.defined(path, source), [&](const catalog::Path& other) { return other != path; }))
    return table;
  const auto is_tests = [&](const Event& event) {
    return source == Source::Project && sets_up_a_test(event.position, own);
  };
  const auto is_real = [&](const Events& events) { return !is_own(events.front()) && !is_tests(events.front()); };
  // The table counts as a test's only if no file outside the tests defines it too.
  const bool has_real_twin = is_migrated || !beside.empty() || std::ranges::any_of(history.unversioned, is_real);
  const bool of_tests = (!has_real_twin && !definitions.empty()) || std::ranges::any_of(visible, is_tests) ||
                        std::ranges::any_of(unordered, is_tests);
  for (const Event& event : unordered) {
    if (!table && event.inexact) continue;
    const size_t keys = table ? table->keys.size() : 0;
    replay_unordered(event, table);
    const bool is_trusted = source == Source::Schema || is_own(event) || event.position.script->version();
    if (table && table->keys.size() > keys && !is_trusted && is_unversioned(event.position)) table->unversioned = true;
  }
  if (table && of_tests) table->inexact = table->of_tests = true;
  return table;
}

Resolver::MaybeTable Resolver::nearly_defined_as(const catalog::Path& path, Position position, const std::string& key,
                                                 Source source) {
  std::vector<catalog::Path> names = names_.defined(path, source);
  if (source == Source::Project) {
    for (const catalog::Path& created : mentions_in(*position.script, key, path).created) {
      if (std::ranges::count(names, created) == 0) names.push_back(created);
    }
  }
  const auto fit = [&](const catalog::Path& name) { return closeness(name, path, dialect_); };
  std::erase_if(names, [&](const catalog::Path& name) { return fit(name) == exact_fit; });
  if (names.empty()) return std::nullopt;
  const size_t best = fit(std::ranges::max(names, {}, fit));
  std::erase_if(names, [&](const catalog::Path& name) { return fit(name) < best; });
  if (names.size() > most_definitions) return std::nullopt;

  std::vector<Table> definitions;
  for (const catalog::Path& name : names) {
    MaybeTable table = defined_as(name, position, key, source);
    if (!table) continue;
    mark_inexact(*table, name, path);
    definitions.push_back(std::move(*table));
  }
  return definitions.empty() ? MaybeTable() : reconcile(definitions);
}

}  // namespace mergelint::script
