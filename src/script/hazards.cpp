#include "script/hazards.hpp"

#include <algorithm>

#include "script/candidates.hpp"
#include "script/name_index.hpp"
#include "syntax/outline/hazard.hpp"
#include "syntax/outline/merge_text.hpp"
#include "text/ascii.hpp"
#include "text/source_file.hpp"

namespace mergelint::script {
namespace {

using syntax::Hazard;

bool is_before(Position hazard, Span definition) {
  const Place here = found_at(hazard).keyword.place();
  const Place there = definition.place();
  if (there.file == nullptr) return false;
  if (here.file == there.file) return here.begin < there.begin;
  const auto other = migration_version(there.file->path());
  return hazard.script->version() && other && *hazard.script->version() < *other;
}

Hazard hazard_of(Position position) { return syntax::hazard_of(found_at(position), position.script->dialect()); }

bool endangers(Position hazard, Hazard kind, std::string_view name) {
  const auto is_it = [&](const std::string& other) { return equals_ignoring_case(other, name); };
  return hazard_of(hazard) == kind && std::ranges::any_of(endangered_names(hazard), is_it);
}

bool proves_something(const catalog::Table& table) {
  return !table.keys.empty() || !table.checks.empty() || table.contents.query != nullptr ||
         std::ranges::any_of(table.columns, [](const catalog::Column& column) { return column.not_null.has_value(); });
}

}  // namespace

std::vector<Position> hazards_in(const Script& script) {
  std::vector<Position> hazards;
  for (size_t i = 0; i < script.statements().size(); ++i) {
    if (hazard_of({&script, i}) != Hazard::None) hazards.push_back({&script, i});
  }
  return hazards;
}

std::vector<std::string> endangered_names(Position hazard) {
  return syntax::endangered_names(found_at(hazard), hazard.script->dialect());
}

std::vector<Position> Hazards::hazards_for(Position reader, const std::string& words) {
  const auto [own, is_new] = own_.try_emplace(reader.script);
  if (is_new) own->second = hazards_in(*reader.script);
  std::vector<Position> hazards = names_.hazards(words);
  std::erase_if(hazards, [&](Position hazard) { return hazard.script->path() == reader.script->path(); });
  const bool runs_any_time = reader.script->routine_of(reader.index) != 0;
  std::ranges::copy_if(own->second, std::back_inserter(hazards),
                       [&](Position hazard) { return runs_any_time || hazard.index < reader.index; });
  return hazards;
}

void Hazards::drop_lapsed_keys(catalog::Table& table, const std::string& name, Position reader) {
  if (std::ranges::find(table.keys, catalog::Trust::Enforced, &catalog::Key::trust) == table.keys.end()) return;
  const auto inherits = [&](Position hazard) { return endangers(hazard, Hazard::Inherits, name); };
  for (const char* word : {"inherits", "inherit"}) {
    if (std::ranges::any_of(hazards_for(reader, word), inherits)) table.keys.clear();
  }
  std::erase_if(table.keys, [&](const catalog::Key& key) {
    const std::string index = key.constraint_name.substr(key.constraint_name.starts_with('"') ? 1 : 0);
    const auto drops = [&](Position hazard) {
      return endangers(hazard, Hazard::Index, index) && !is_before(hazard, key.origin);
    };
    // PostgreSQL names an index after its table, and ends the name in _idx.
    const auto drops_unnamed = [&](Position hazard) {
      const auto is_its = [&](const std::string& other) {
        return to_lower(other).starts_with(name + "_") && other.ends_with("_idx");
      };
      return hazard_of(hazard) == Hazard::Index && !is_before(hazard, key.origin) &&
             std::ranges::any_of(endangered_names(hazard), is_its);
    };
    if (!index.empty()) return std::ranges::any_of(hazards_for(reader, index), drops);
    return key.origin && syntax::has_word(key.origin.text(), "index") &&
           std::ranges::any_of(hazards_for(reader, "drop index"), drops_unnamed);
  });
}

bool Hazards::may_be_another_table(const catalog::Table& table, const catalog::Path& path, Position reader) {
  const auto hits = [&](Hazard kind, const std::string& name, const std::string& words) {
    return std::ranges::any_of(hazards_for(reader, words), [&](Position hazard) {
      // Only this script and earlier migrations count. Any other file that drops a schema is a teardown or a reset.
      const std::optional<Version>& version = hazard.script->version();
      const bool has_run = hazard.script == reader.script ||
                           (version ? !reader.script->version() || *version < *reader.script->version() ||
                                          reader.script->routine_of(reader.index) != 0
                                    : kind == Hazard::TableName);
      return has_run && !is_before(hazard, table.origin) && endangers(hazard, kind, name);
    });
  };
  const std::string name(word_of(path));
  return hits(Hazard::TableName, name, name) || hits(Hazard::SelectInto, name, name) ||
         std::any_of(path.begin(), path.end() - 1, [&](const std::string& part) {
           const std::string schema(word_of({part}));
           return hits(Hazard::SchemaName, schema, "schema " + schema);
         });
}

void Hazards::apply(catalog::Table& table, const catalog::Path& path, Position reader) {
  if (!table.defined || !proves_something(table)) return;
  drop_lapsed_keys(table, std::string(word_of(path)), reader);
  const auto masks = [&](Position hazard) { return endangers(hazard, Hazard::Masks, word_of(path)); };
  if (std::ranges::any_of(hazards_for(reader, "masking"), masks)) {
    std::erase_if(table.keys, [](const catalog::Key& key) { return key.trust == catalog::Trust::Enforced; });
    table.contents = {};
    if (table.kind == catalog::Table::Kind::View) {
      table.kind = catalog::Table::Kind::Table;
      table.open = true;
    }
  }
  if (!may_be_another_table(table, path, reader)) return;
  keep_only_declared(table);
  mark_uncertain(table);
  table.open = true;
  if (table.kind == catalog::Table::Kind::View) table.kind = catalog::Table::Kind::Table;
}

}  // namespace mergelint::script
