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

template <class Test>
bool any_statement(const Script& script, size_t index, const Library& library, std::string_view word, Test test) {
  for (const Script* other : scripts_holding(library, word, script)) {
    const auto& statements = other->statements();
    const size_t end =
        other == &script && script.routine_of(index) == 0 ? std::min(index, statements.size()) : statements.size();
    for (size_t i = 0; i < end; ++i) {
      if (test(statements[i], *other)) return true;
    }
  }
  return false;
}

}  // namespace

void remove_lapsed_keys(catalog::Table& table, std::string_view table_name, const Script& script, size_t index,
                        const Library& library) {
  if (std::ranges::find(table.keys, catalog::Trust::Enforced, &catalog::Key::trust) == table.keys.end()) return;
  const auto inherits = [&](const syntax::FoundStatement& found, const Script& other) {
    return found.kind == Kind::CreateTable && to_lower(found.span.text()).find("inherits") != std::string::npos &&
           names_after(found, other.dialect(), "inherits", table_name);
  };
  if (any_statement(script, index, library, "inherits", inherits)) table.keys.clear();

  std::erase_if(table.keys, [&](const catalog::Key& key) {
    std::string_view name = key.constraint_name;
    if (name.starts_with('"')) name.remove_prefix(1);
    const auto drops = [&](const syntax::FoundStatement& found, const Script& other) {
      const std::string_view verb = found.keyword.text();
      return found.kind != Kind::AlterTable &&
             (equals_ignoring_case(verb, "drop") || equals_ignoring_case(verb, "alter")) &&
             names_after(found, other.dialect(), "index", name) && !is_before(found, other, key.origin);
    };
    return !name.empty() && any_statement(script, index, library, name, drops);
  });
}

}  // namespace mergelint::script
