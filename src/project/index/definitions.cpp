#include "project/index/definitions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "script/hazards.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/source_file.hpp"

namespace mergelint::project {
namespace {

using Kind = syntax::StatementKind;
using Of = syntax::Reference::Kind;

std::string tokens_of(Span sql, Dialect dialect) {
  std::string text;
  for (const syntax::Token& token : syntax::scan(sql, dialect)) text.append(token.span.text()).append(" ");
  return text;
}

std::string statement_text(const script::Script& script, size_t index) {
  const syntax::FoundStatement& found = script.statements()[index];
  const catalog::SearchPath names = script.search_path(index);
  std::string text = fmt::format("{} {}.{} {} {} ", script.version().value_or(script::Version()), names.database,
                                 names.schema, names.further_schemas, found.unreadable);
  const std::vector<syntax::Scope>& scopes = script.outline().scopes;
  for (size_t scope = found.scope; scope != 0 && scope != script.routine_of(index); scope = scopes[scope].parent)
    text.append(tokens_of(scopes[scope].header, script.dialect())).append("> ");
  return text + tokens_of(found.span, script.dialect());
}

/// A routine's text, up to the next statement outside it. A body in another language has no statements to compare.
std::string routine_text(const script::Script& script, size_t index) {
  const std::vector<syntax::FoundStatement>& statements = script.statements();
  size_t next = index + 1;
  while (next < statements.size() && script.routine_of(next) != script.routine_of(index)) ++next;
  const Place own = statements[index].span.place();
  const size_t end = next < statements.size() ? statements[next].span.place().begin : own.file->text().size();
  return tokens_of({own.file->whole().fragment, own.begin, std::max(own.end, static_cast<uint32_t>(end))},
                   script.dialect());
}

}  // namespace

Effect effect_of(const script::Script& script, size_t index) {
  const syntax::FoundStatement& found = script.statements()[index];
  if (found.kind == Kind::CreateView) return Effect::Definition;
  const auto is_load = [](const syntax::FoundStatement& each) { return each.derived && each.kind == Kind::Merge; };
  if (found.derived) return std::ranges::any_of(script.statements(), is_load) ? Effect::Facts : Effect::Rows;
  const auto references = syntax::references(found.span, script.dialect());
  const bool reads = std::ranges::count(references, Of::Table, &syntax::Reference::kind) > 1;
  return found.kind == Kind::CreateTable && reads ? Effect::Rows : Effect::Definition;
}

Definitions::Definitions(const std::vector<catalog::Declaration>& declarations) {
  for (const catalog::Declaration& declaration : declarations) add(declaration);
}

void Definitions::add(const script::Script& script) {
  const auto say = [&](Name name, std::string text, Effect effect) {
    Said& said = said_[std::move(name)];
    said.statements.push_back(std::move(text));
    said.effect = std::max(said.effect, effect);
  };
  for (size_t i = 0; i < script.statements().size(); ++i) {
    const syntax::FoundStatement& found = script.statements()[i];
    if (found.objects.empty()) continue;
    if (found.kind == Kind::Routine)
      say({script.object_path(i, 0), Of::Routine}, routine_text(script, i), Effect::Rows);
    const bool is_private = script::creates(found.kind) && script::is_temporary({&script, i});
    if (is_private || !(script::is_ddl(found.kind) || found.derived)) continue;
    // A model's hook may change its rows.
    for (const auto& [setting, value] : script.outline().settings) {
      if (found.kind == Kind::CreateView && setting.ends_with("_hook"))
        said_[{script.object_path(i, 0)}].hooks += value;
    }
    for (size_t object = 0; object < found.objects.size(); ++object)
      say({script.object_path(i, object)}, statement_text(script, i), effect_of(script, i));
  }
  for (const catalog::Declaration& declaration : script.declarations()) add(declaration);
  for (const script::Position hazard : script::hazards_in(script)) {
    for (std::string& name : script::endangered_names(hazard))
      endangered_.emplace(std::move(name), tokens_of(found_at(hazard).span, script.dialect()));
  }
  for (const auto& alternative : script.alternatives()) add(*alternative);
}

void Definitions::add(const catalog::Declaration& declaration) {
  std::string text = std::to_string(static_cast<int>(declaration.kind));
  for (const ast::Name& column : declaration.columns) text.append(" ").append(column.key);
  said_[{declaration.path}].facts.insert(std::move(text));
}

std::map<Name, Effect> Definitions::differences(const Definitions& other) const {
  std::map<Name, Effect> found;
  const auto compare = [&](const std::map<Name, Said>& ours, const std::map<Name, Said>& theirs) {
    const Said nothing;
    for (const auto& [name, own] : ours) {
      const auto entry = theirs.find(name);
      const Said& their = entry != theirs.end() ? entry->second : nothing;
      if (own.hooks != their.hooks) {
        found[name] = Effect::Rows;
      } else if (own.statements != their.statements) {
        found[name] = std::max(own.effect, their.effect);
      } else if (own.facts != their.facts) {
        found[name] = Effect::Facts;
      }
    }
  };
  compare(said_, other.said_);
  compare(other.said_, said_);
  return found;
}

std::set<std::string> Definitions::endangered_differently(const Definitions& other) const {
  std::vector<std::pair<std::string, std::string>> differing;
  std::ranges::set_symmetric_difference(endangered_, other.endangered_, std::back_inserter(differing));
  std::set<std::string> names;
  for (const auto& [name, statement] : differing) names.insert(name);
  return names;
}

}  // namespace mergelint::project
