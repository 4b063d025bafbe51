#include "script/dependents.hpp"

#include <algorithm>

#include "script/name_index.hpp"
#include "syntax/outline/merge_text.hpp"

namespace mergelint::script {
namespace {

std::string last_part(const catalog::Table& table) { return table.id.substr(table.id.rfind('.') + 1); }

}  // namespace

std::vector<const Script*> scripts_around(const catalog::Table& table, const Script& own, const Library& library) {
  const std::string name(word_of({last_part(table)}));
  std::vector<const Script*> scripts = library.schema_scripts(name);
  std::ranges::copy(library.project_scripts(name), std::back_inserter(scripts));
  scripts.push_back(&own);
  return scripts;
}

Span unmodelled_key(const catalog::Table& table, const Script& own, const Library& library) {
  for (const Script* script : scripts_around(table, own, library)) {
    for (const size_t index : script->statements_naming(last_part(table))) {
      const syntax::FoundStatement& found = script->statements()[index];
      if (found.kind != syntax::StatementKind::CreateTable && found.kind != syntax::StatementKind::AlterTable) continue;
      const auto says = [&](std::string_view word) { return syntax::mentions(found.span, word); };
      const auto* alter = script->try_parse_as<ast::AlterTable>(index);
      const bool is_index = found.kind == syntax::StatementKind::AlterTable && says("unique");
      if (says("exclude") || says("deferrable") || (is_index && (alter == nullptr || alter->changes.empty())))
        return found.span;
    }
  }
  return {};
}

}  // namespace mergelint::script
