#include "script/search_path.hpp"

#include "dialect/binding.hpp"
#include "dialect/execution.hpp"
#include "syntax/outline/classify.hpp"
#include "syntax/statement.hpp"
#include "text/split.hpp"

namespace mergelint::script {
namespace {

using catalog::Path;

void choose_schema(const Path& path, catalog::SearchPath& search_path) {
  search_path = {.database = path.size() > 1 ? path[path.size() - 2] : search_path.database, .schema = path.back()};
}

/// Names, or strings that hold names, with commas between them. A value that is computed is a placeholder.
std::vector<Path> read_names(syntax::Cursor& cursor) {
  std::vector<Path> names;
  do {
    const syntax::Token token = cursor.token();
    if (token.kind == syntax::TokenKind::String) {
      const std::string text = syntax::string_value(token, cursor.dialect());
      for (const std::string_view name : split(text, ", "))
        names.push_back(catalog::path_of(syntax::parse_name(name, cursor.dialect())));
      cursor.advance();
    } else if (cursor.at_name() && !cursor.ahead().is("(")) {
      if (!cursor.is("default")) names.push_back(catalog::path_of(cursor.read_name()));
    } else {
      return {{"?" + std::string(cursor.rest().text())}};
    }
  } while (cursor.accept(","));
  // The schema named after the user seldom exists.
  std::erase_if(names, [](const Path& name) { return name.empty() || name.back().ends_with("$user"); });
  return names;
}

void choose_schemas(const std::vector<Path>& names, catalog::SearchPath& search_path) {
  search_path = {.database = search_path.database};
  if (names.empty()) return;
  choose_schema(names.front(), search_path);
  for (size_t i = 1; i < names.size(); ++i) search_path.further_schemas.push_back(names[i].back());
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

bool apply_setting(Span sql, catalog::SearchPath& search_path, Dialect dialect) {
  for (syntax::Cursor cursor(sql, dialect); !cursor.at_end(); cursor.advance()) {
    const syntax::Token name = cursor.token();
    const bool is_called = cursor.previous() == "(" && name.spells("'search_path'");
    if (!is_called && !cursor.previous().any({"set", "reset", "local", "session"})) continue;
    const bool of_database = name.spells("@@dataset_project_id");
    const bool is_schema = cursor.is("schema") && binding_facts(dialect).starts_in_default_schema;
    if (!is_called && !of_database && !is_schema && !cursor.any({"search_path", "current_schema"}) &&
        !name.spells("@@dataset_id")) {
      continue;
    }
    const bool resets = cursor.previous() == "reset";
    cursor.advance();
    if (cursor.is("from")) return false;
    cursor.accept_any({"=", "to", ","});
    // set_config has one more argument after its list.
    if (is_called) cursor = syntax::Cursor(cursor.token().span, dialect);
    const std::vector<Path> names = resets ? std::vector<Path>() : read_names(cursor);
    if (of_database) {
      search_path.database = names.empty() ? "" : names.front().back();
    } else {
      choose_schemas(names, search_path);
    }
    return true;
  }
  return false;
}

bool apply_creation(Span sql, catalog::SearchPath& search_path, Dialect dialect) {
  syntax::Cursor words(sql, dialect);
  if (!execution(dialect).enters_created_schema || !words.is("create")) return false;
  syntax::skip_to_object_kind(words);
  const auto kind = words.is("schema") ? ast::Use::Kind::Schema : ast::Use::Kind::Database;
  if (!words.accept_any({"schema", "database"}) || words.is("role")) return false;
  if (words.is("if") && words.ahead().is("not")) words = words.ahead(3);
  apply({kind, words.read_name()}, search_path, dialect);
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
  if (routine.header) apply_setting(routine.header, search_path, dialect);
}

}  // namespace mergelint::script
