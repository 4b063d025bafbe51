#include "project/project.hpp"

#include <algorithm>

#include "project/dbt/dbt.hpp"
#include "project/paths.hpp"
#include "project/walk.hpp"
#include "project/workspace.hpp"
#include "text/ascii.hpp"

namespace mergelint::project {
namespace {

bool is_readable(const Document* document) {
  try {
    document->summarise();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

const script::Script* script_or_null(const Document& document) {
  try {
    return &document.script();
  } catch (const InputError&) {
    return nullptr;
  }
}

/// `wanted` are taken whatever they hold.
std::vector<const script::Script*> scripts_holding(const std::vector<const Document*>& documents, std::string_view word,
                                                   const std::vector<std::string>& wanted) {
  const WordFilter::Query query(word);
  std::vector<const script::Script*> scripts;
  for (const Document* document : documents) {
    if (!document->may_hold(query) && std::ranges::find(wanted, document->location()) == wanted.end()) continue;
    if (const script::Script* script = script_or_null(*document)) scripts.push_back(script);
  }
  return scripts;
}

}  // namespace

Project::Project(const Workspace& workspace, std::string root)
    : workspace_(workspace),
      root_(std::move(root)),
      config_(workspace.config_of(root_)),
      models_(dbt_models(workspace, root_)),
      exports_(workspace.options().dialect.value_or(config_.dialect.value_or(default_dialect))) {
  for (const std::string& path : workspace.options().schema) add_schema(workspace.locate(path));
  for (const std::string& location : config_.schema) add_schema(location);
}

void Project::add_schema(const std::string& location) {
  if (kind_of(location) != PathKind::Folder) {
    if (Exports::has_export_name(location)) {
      exports_.add(workspace_.document_at(location).file());
      return;
    }
    schema_.push_back(&workspace_.document_at(location));
    schema_.back()->summarise();
    return;
  }
  const auto wanted = [](const std::string& path, bool is_folder) {
    return is_folder || is_sql_file(path) || Exports::has_export_name(path);
  };
  for (const std::string& file : walk(location, wanted).files) {
    const Document* document = &workspace_.document_at(file);
    if (!is_readable(document)) continue;
    if (Exports::has_export_name(file)) {
      exports_.add_if_export(document->file());
    } else {
      schema_.push_back(document);
    }
  }
}

const std::vector<const Document*>& Project::documents() const {
  return documents_.get([this] { return workspace_.documents_in(root_); });
}

const std::vector<const Document*>& Project::members() const {
  return members_.get([this] {
    std::vector<const Document*> documents = this->documents();
    std::erase_if(documents, std::not_fn(is_readable));
    return documents;
  });
}

std::vector<const script::Script*> Project::schema_scripts(std::string_view word) const {
  if (schema_.empty() && exports_.empty()) return {};
  return schema_scripts_.get(to_lower(word), [&] {
    std::vector<const script::Script*> scripts = scripts_holding(schema_, word, {});
    std::ranges::copy(exports_.scripts(word), std::back_inserter(scripts));
    return scripts;
  });
}

std::vector<const script::Script*> Project::project_scripts(std::string_view word) const {
  return project_scripts_.get(to_lower(word), [&] {
    return scripts_holding(members(), word, models_ ? models_->locations_defining(word) : std::vector<std::string>());
  });
}

std::vector<script::Library::Exported> Project::exported_tables(std::string_view word) const {
  return exports_.tables(word, *this);
}

std::vector<const catalog::Declaration*> Project::declarations(std::string_view word) const {
  std::vector<const catalog::Declaration*> found;
  if (models_) found = models_->declarations(word);
  for (const catalog::Declaration& declaration : config_.declarations) {
    if (equals_ignoring_case(declaration.table.last().text, word)) found.push_back(&declaration);
  }
  return found;
}

}  // namespace mergelint::project
