#include "script/search_path.hpp"

#include "dialect/binding.hpp"
#include "dialect/execution.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/outline/effects.hpp"

namespace mergelint::script {
namespace {

using catalog::Path;

void choose_schema(const Path& path, catalog::SearchPath& search_path) {
  search_path = {.database = path.size() > 1 ? path[path.size() - 2] : search_path.database, .schema = path.back()};
}

/// The schemas that the setting lists. A computed value gives one placeholder.
std::vector<Path> paths_of(const syntax::SearchPathSetting& setting) {
  if (setting.computed) return {{"?" + std::string(setting.computed.text())}};
  std::vector<Path> names;
  for (const ast::QualifiedName& name : setting.names) {
    // The schema named after the user seldom exists.
    if (Path path = catalog::path_of(name); !path.empty() && !path.back().ends_with("$user"))
      names.push_back(std::move(path));
  }
  return names;
}

}  // namespace

void apply(const ast::Use& use, catalog::SearchPath& search_path, Dialect dialect) {
  using Kind = ast::Use::Kind;
  const BindingFacts& facts = binding_facts(dialect);
  const Path path = catalog::path_of(use.name);
  if (use.kind == Kind::Other || path.empty()) return;
  if (use.kind == Kind::Schema || (use.kind == Kind::Default && facts.use_chooses_schema))
    return choose_schema(path, search_path);
  search_path = {.database = path.back(), .schema = std::string(facts.default_schema)};
}

void apply(const syntax::SearchPathSetting& setting, catalog::SearchPath& search_path) {
  const std::vector<Path> names = paths_of(setting);
  if (setting.of_database) {
    search_path.database = names.empty() ? "" : names.front().back();
    return;
  }
  search_path = {.database = search_path.database};
  if (!names.empty()) choose_schema(names.front(), search_path);
  for (size_t i = 1; i < names.size(); ++i) search_path.further_schemas.push_back(names[i].back());
}

bool apply_creation(Span sql, catalog::SearchPath& search_path, Dialect dialect) {
  const auto created = execution(dialect).enters_created_schema ? syntax::created_schema(sql, dialect) : std::nullopt;
  if (!created) return false;
  apply({created->is_database ? ast::Use::Kind::Database : ast::Use::Kind::Schema, created->name}, search_path,
        dialect);
  return true;
}

void enter_body(Path name, catalog::SearchPath& search_path, Dialect dialect) {
  if (name.size() < 2) return;
  name.pop_back();
  if (binding_facts(dialect).routines_run_in_own_schema) choose_schema(name, search_path);
  if (binding_facts(dialect).routines_try_own_schema) search_path.preferred_schema = name.back();
}

void enter_routine(const syntax::Scope& routine, catalog::SearchPath& search_path, Dialect dialect) {
  enter_body(catalog::path_of(routine.name), search_path, dialect);
  if (const auto setting = routine.header ? syntax::search_path_setting(routine.header, dialect) : std::nullopt)
    apply(*setting, search_path);
}

}  // namespace mergelint::script
