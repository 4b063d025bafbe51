#include "script/lapsed_keys.hpp"

#include <algorithm>

#include "script/migration.hpp"
#include "script/neighbours.hpp"
#include "syntax/scanner.hpp"
#include "text/ascii.hpp"
#include "text/source_file.hpp"

namespace mergelint::script {
namespace {

using Kind = syntax::StatementKind;

/// Whether the name stands somewhere after the keyword.
bool names_after(const syntax::FoundStatement& found, Dialect dialect, std::string_view keyword,
                 std::string_view name) {
  bool seen = false;
  for (const syntax::Token& token : syntax::scan(found.span, dialect)) {
    std::string_view text = token.span.text();
    if (token.kind == syntax::TokenKind::QuotedName) text = text.substr(1, text.size() - 2);
    if (seen && equals_ignoring_case(text, name)) return true;
    seen = seen || equals_ignoring_case(text, keyword);
  }
  return false;
}

bool is_before(const syntax::FoundStatement& found, const Script& script, Span definition) {
  const Place here = found.keyword.place();
  const Place there = definition.place();
  if (there.file == nullptr) return false;
  if (here.file == there.file) return here.begin < there.begin;
  const auto own = migration_version(script.path());
  const auto other = migration_version(there.file->path());
  return own && other && *own < *other;
}

bool says(const syntax::FoundStatement& found, std::string_view lower_word) {
  return to_lower(found.span.text()).find(lower_word) != std::string::npos;
}

bool may_inherit(const syntax::FoundStatement& found) {
  return found.kind == Kind::CreateTable && says(found, "inherits");
}

bool may_change_an_index(const syntax::FoundStatement& found) {
  const std::string_view verb = found.keyword.text();
  const bool changes = equals_ignoring_case(verb, "drop") || equals_ignoring_case(verb, "alter");
  return found.kind != Kind::AlterTable && changes && says(found, "index");
}

}  // namespace

template <class IsSuspect, class Test>
bool LapsedKeys::any_of(Suspects& suspects, IsSuspect is_suspect, Position reader, std::string_view word, Test test) {
  for (const Script* other : scripts_holding(library_, word, *reader.script)) {
    const auto [entry, is_new] = suspects.try_emplace(other);
    for (size_t i = 0; is_new && i < other->statements().size(); ++i) {
      if (is_suspect(other->statements()[i])) entry->second.push_back(i);
    }
    const bool only_earlier = other == reader.script && other->routine_of(reader.index) == 0;
    for (const size_t i : entry->second) {
      if (only_earlier && i >= reader.index) break;
      if (test(other->statements()[i], *other)) return true;
    }
  }
  return false;
}

void LapsedKeys::remove(catalog::Table& table, std::string_view table_name, Position reader) {
  if (std::ranges::find(table.keys, catalog::Trust::Enforced, &catalog::Key::trust) == table.keys.end()) return;
  const auto inherits = [&](const syntax::FoundStatement& found, const Script& other) {
    return names_after(found, other.dialect(), "inherits", table_name);
  };
  if (any_of(inheriting_, may_inherit, reader, "inherits", inherits)) table.keys.clear();

  std::erase_if(table.keys, [&](const catalog::Key& key) {
    std::string_view name = key.constraint_name;
    if (name.starts_with('"')) name.remove_prefix(1);
    const auto drops = [&](const syntax::FoundStatement& found, const Script& other) {
      return names_after(found, other.dialect(), "index", name) && !is_before(found, other, key.origin);
    };
    return !name.empty() && any_of(changing_an_index_, may_change_an_index, reader, name, drops);
  });
}

}  // namespace mergelint::script
