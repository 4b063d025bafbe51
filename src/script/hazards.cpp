#include "script/hazards.hpp"

#include <algorithm>

#include "dialect/word_list.hpp"
#include "script/candidates.hpp"
#include "script/name_index.hpp"
#include "syntax/outline/classify.hpp"
#include "syntax/outline/merge_text.hpp"
#include "syntax/scanner.hpp"
#include "text/ascii.hpp"
#include "text/source_file.hpp"
#include "text/split.hpp"

namespace mergelint::script {
namespace {

using Kind = syntax::StatementKind;

bool is_before(Position hazard, Span definition) {
  const Place here = found_at(hazard).keyword.place();
  const Place there = definition.place();
  if (there.file == nullptr) return false;
  if (here.file == there.file) return here.begin < there.begin;
  const auto other = migration_version(there.file->path());
  return hazard.script->version() && other && *hazard.script->version() < *other;
}

bool says(const syntax::FoundStatement& found, std::string_view lower_word) {
  return syntax::find_word(found.span.text(), lower_word) != std::string::npos;
}

enum class Hazard { None, Index, Inherits, TableName, SchemaName };

Hazard hazard_of(const syntax::FoundStatement& found, Dialect dialect) {
  if (found.kind == Kind::CreateTable) return says(found, "inherits") ? Hazard::Inherits : Hazard::None;
  if (found.kind == Kind::Call) return says(found, "sp_rename") ? Hazard::TableName : Hazard::None;
  if (found.kind != Kind::AlterTable && (syntax::is_parsed(found.kind) || found.kind == Kind::Routine || found.derived))
    return Hazard::None;
  syntax::Cursor words(found.span, dialect);
  if (words.is("rename")) return Hazard::TableName;
  if (!words.any({"create", "alter", "drop"})) return Hazard::None;
  const bool creates = words.is("create");
  const bool alters = words.is("alter");
  const bool replaces = words.ahead().is("or") && words.ahead(2).is("replace");
  syntax::skip_to_object_kind(words);
  words.accept("public");
  if (words.is("synonym")) return Hazard::TableName;
  if (words.any({"schema", "database"})) {
    if (alters && says(found, "transfer")) return Hazard::TableName;
    const bool moves = alters ? says(found, "rename") || says(found, "swap") : !creates || replaces;
    return moves ? Hazard::SchemaName : Hazard::None;
  }
  if (!creates && words.is("index")) return Hazard::Index;
  if (!alters || !words.any({"table", "view"})) return Hazard::None;
  const bool is_view = words.is("view");
  for (; !words.at_end(); words.advance()) {
    if ((words.is("set") && words.ahead().is("schema")) || (is_view && words.is("rename"))) return Hazard::TableName;
  }
  return Hazard::None;
}

Hazard hazard_of(Position position) { return hazard_of(found_at(position), position.script->dialect()); }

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
  constexpr std::string_view keywords =
      "alter cascade concurrently create database drop exec execute exists for if index object on or rename replace "
      "restrict schema set sp_rename swap synonym table to transfer view with";
  const Hazard kind = hazard_of(hazard);
  std::vector<std::string> names;
  bool seen = kind != Hazard::Inherits;
  for (const syntax::Token& token : syntax::scan(found_at(hazard).span, hazard.script->dialect())) {
    const bool is_quoted = token.kind == syntax::TokenKind::QuotedName || token.kind == syntax::TokenKind::String;
    if (seen &&
        (is_quoted || (token.kind == syntax::TokenKind::Word && !is_listed(keywords, to_lower(token.span.text()))))) {
      for (const std::string_view part : split(token.span.text(), ".'\"`[]")) names.emplace_back(part);
    }
    seen = seen || token.spells("inherits");
  }
  return names;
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
  if (std::ranges::any_of(hazards_for(reader, "inherits"), inherits)) table.keys.clear();
  std::erase_if(table.keys, [&](const catalog::Key& key) {
    const std::string index = key.constraint_name.substr(key.constraint_name.starts_with('"') ? 1 : 0);
    const auto drops = [&](Position hazard) {
      return endangers(hazard, Hazard::Index, index) && !is_before(hazard, key.origin);
    };
    return !index.empty() && std::ranges::any_of(hazards_for(reader, index), drops);
  });
}

bool Hazards::may_be_another_table(const catalog::Table& table, const catalog::Path& path, Position reader) {
  const auto hits = [&](Hazard kind, const std::string& name, const std::string& words) {
    return std::ranges::any_of(hazards_for(reader, words), [&](Position hazard) {
      // Any other file that drops a schema tidies up, or starts afresh.
      const std::optional<Version>& version = hazard.script->version();
      const bool has_run = hazard.script == reader.script ||
                           (version ? !reader.script->version() || *version < *reader.script->version() ||
                                          reader.script->routine_of(reader.index) != 0
                                    : kind == Hazard::TableName);
      return has_run && !is_before(hazard, table.origin) && endangers(hazard, kind, name);
    });
  };
  const std::string name(word_of(path));
  return hits(Hazard::TableName, name, name) || std::any_of(path.begin(), path.end() - 1, [&](const std::string& part) {
           const std::string schema(word_of({part}));
           return hits(Hazard::SchemaName, schema, "schema " + schema);
         });
}

void Hazards::apply(catalog::Table& table, const catalog::Path& path, Position reader) {
  if (!table.defined || !proves_something(table)) return;
  drop_lapsed_keys(table, std::string(word_of(path)), reader);
  if (!may_be_another_table(table, path, reader)) return;
  keep_only_declared(table);
  cast_doubt(table);
  table.open = true;
  if (table.kind == catalog::Table::Kind::View) table.kind = catalog::Table::Kind::Table;
}

}  // namespace mergelint::script
