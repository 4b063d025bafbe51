#include "driver/declarations.hpp"

#include <fmt/format.h>

#include "script/declarations.hpp"
#include "script/timeline.hpp"

namespace mergelint::driver {
namespace {

std::string shown(const catalog::Path& path, Dialect dialect) {
  std::string sql = catalog::path_sql(path, dialect);
  if (sql.empty()) sql = catalog::id_of(path);
  std::erase(sql, '?');
  return sql;
}

ast::QualifiedName name_of(const catalog::Path& path) {
  ast::QualifiedName name;
  for (const std::string& part : path) {
    const bool is_placeholder = part.starts_with('?');
    name.parts.push_back({.text = std::string(script::word_of({part})),
                          .key = part.substr(is_placeholder ? 1 : 0),
                          .placeholder = is_placeholder});
  }
  return name;
}

lint::Finding unused(const catalog::Declaration& declaration, std::string message, std::string help) {
  return {.rule = "unused-declaration",
          .severity = lint::Severity::Info,
          .message = std::move(message),
          .span = declaration.origin,
          .label = "this declares nothing",
          .help = std::move(help)};
}

}  // namespace

std::vector<lint::Finding> declaration_faults(const std::vector<catalog::Declaration>& declarations,
                                              const script::Library& library, Dialect dialect) {
  if (declarations.empty()) return {};
  const script::Script nowhere("", {.dialect = dialect, .scopes = {syntax::Scope()}});
  const script::Timeline timeline(nowhere, library);
  std::vector<lint::Finding> faults;
  for (const catalog::Declaration& declaration : declarations) {
    const std::string name = shown(declaration.path, dialect);
    const std::vector<catalog::Path> meanings = script::meanings_of(declaration.path, library.names(), dialect);
    if (meanings.size() > 1) {
      faults.push_back({.rule = "invalid-directive",
                        .message = fmt::format("{} could be {} or {}", name, shown(meanings[0], dialect),
                                               shown(meanings[1], dialect)),
                        .span = declaration.origin,
                        .label = "this is taken for neither",
                        .help = "write the table's schema in the declaration"});
      continue;
    }
    if (meanings.empty()) {
      faults.push_back(unused(declaration, fmt::format("nothing in the project defines or uses {}", name),
                              "correct the name, or take the declaration out"));
      continue;
    }
    const catalog::TablePtr table = timeline.catalog_before(0)->find(name_of(meanings.front()));
    for (const ast::Name& column : declaration.columns) {
      if (table->open || table->find_column(column.key)) continue;
      faults.push_back(unused(declaration, fmt::format("{} has no column {}", name, column.text),
                              "correct the declaration, or the DDL if it is out of date"));
      faults.back().notes.push_back({"that is by this definition", table->origin});
      break;
    }
  }
  return faults;
}

}  // namespace mergelint::driver
