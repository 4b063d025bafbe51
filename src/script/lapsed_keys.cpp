#include "script/lapsed_keys.hpp"

#include <algorithm>

#include "script/name_index.hpp"
#include "syntax/outline/merge_text.hpp"
#include "syntax/scanner.hpp"
#include "text/ascii.hpp"
#include "text/source_file.hpp"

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

bool is_hazard(const syntax::FoundStatement& found) {
  if (found.kind == Kind::CreateTable) return says(found, "inherits");
  const std::string_view verb = found.keyword.text();
  const bool changes = equals_ignoring_case(verb, "drop") || equals_ignoring_case(verb, "alter");
  return found.kind != Kind::AlterTable && changes && says(found, "index");
}

bool endangers(Position hazard, std::string_view name) {
  const auto is_it = [&](const std::string& other) { return equals_ignoring_case(other, name); };
  return std::ranges::any_of(endangered_names(hazard), is_it);
}

}  // namespace

std::vector<Position> key_hazards_in(const Script& script) {
  std::vector<Position> hazards;
  for (size_t i = 0; i < script.statements().size(); ++i) {
    if (is_hazard(script.statements()[i])) hazards.push_back({&script, i});
  }
  return hazards;
}

std::vector<std::string> endangered_names(Position hazard) {
  const syntax::FoundStatement& found = found_at(hazard);
  std::vector<std::string> names;
  bool seen = false;
  for (const syntax::Token& token : syntax::scan(found.span, hazard.script->dialect())) {
    const std::string_view text = token.span.text();
    if (seen && token.kind == syntax::TokenKind::QuotedName) names.emplace_back(text.substr(1, text.size() - 2));
    if (seen && token.kind == syntax::TokenKind::Word) names.emplace_back(text);
    seen = seen || token.spells(found.kind == Kind::CreateTable ? "inherits" : "index");
  }
  return names;
}

std::vector<Position> LapsedKeys::hazards_for(Position reader, const std::string& word) {
  const auto [own, is_new] = own_.try_emplace(reader.script);
  if (is_new) own->second = key_hazards_in(*reader.script);
  std::vector<Position> hazards = names_.key_hazards(word);
  std::erase_if(hazards, [&](Position hazard) { return hazard.script->path() == reader.script->path(); });
  const bool runs_any_time = reader.script->routine_of(reader.index) != 0;
  std::ranges::copy_if(own->second, std::back_inserter(hazards),
                       [&](Position hazard) { return runs_any_time || hazard.index < reader.index; });
  return hazards;
}

void LapsedKeys::remove(catalog::Table& table, std::string_view table_name, Position reader) {
  if (std::ranges::find(table.keys, catalog::Trust::Enforced, &catalog::Key::trust) == table.keys.end()) return;
  const auto inherits = [&](Position hazard) {
    return found_at(hazard).kind == Kind::CreateTable && endangers(hazard, table_name);
  };
  if (std::ranges::any_of(hazards_for(reader, "inherits"), inherits)) table.keys.clear();
  std::erase_if(table.keys, [&](const catalog::Key& key) {
    const std::string name = key.constraint_name.substr(key.constraint_name.starts_with('"') ? 1 : 0);
    const auto drops = [&](Position hazard) {
      return found_at(hazard).kind != Kind::CreateTable && endangers(hazard, name) && !is_before(hazard, key.origin);
    };
    return !name.empty() && std::ranges::any_of(hazards_for(reader, name), drops);
  });
}

}  // namespace mergelint::script
