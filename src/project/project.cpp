#include "project/project.hpp"

#include <algorithm>

#include "project/dbt/dbt.hpp"
#include "project/index/walk.hpp"
#include "project/paths.hpp"
#include "project/workspace.hpp"
#include "script/name_index.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"

namespace mergelint::project {
namespace {

/// Nullptr for a file under a configuration that cannot be read.
const Project* try_project(const Document& document) {
  try {
    return &document.project();
  } catch (const InputError&) {
    return nullptr;
  }
}

std::vector<const script::Script*> scripts_of(const std::vector<const Document*>& documents) {
  std::vector<const script::Script*> scripts;
  for (const Document* document : documents) {
    if (const script::Script* script = document->try_script()) scripts.push_back(script);
  }
  return scripts;
}

std::vector<const Document*> by_location(std::vector<const Document*> documents) {
  std::ranges::sort(documents, {}, &Document::location);
  documents.erase(std::ranges::unique(documents).begin(), documents.end());
  return documents;
}

/// Whether the file may define or declare anything. A dbt model's own table is found by its file's name instead.
bool may_define(const Document* document) {
  const File::Summary& summary = document->content().summary();
  if (!document->is_derived()) return summary.may_define;
  return summary.has_directive || (summary.says_merge && summary.words.may_hold_any({"matched"}));
}

}  // namespace

DocumentIndex::DocumentIndex(std::vector<const Document*> documents)
    : documents_(std::move(documents)),
      words_(transformed(documents_, [](const Document* each) { return each->content().try_words(); })) {}

std::vector<const Document*> DocumentIndex::holding(std::string_view word) const {
  std::vector<const Document*> found;
  for (const size_t index : words_.holding(word)) {
    if (documents_[index]->content().is_summarised()) found.push_back(documents_[index]);
  }
  return found;
}

Project::Project(const Workspace& workspace, std::string root)
    : workspace_(workspace),
      root_(std::move(root)),
      models_(dbt_models(workspace.files(), root_)),
      configs_{&workspace.config_of(root_)},
      exports_(workspace.options().dialect.value_or(configs_.front()->dialect.value_or(default_dialect))) {
  for (const std::string& folder : models_ ? models_->folders() : std::vector<std::string>()) {
    for (const std::string& location : workspace.listing(folder).settings) {
      if (name_of(location) != config_name) continue;
      const Config* inner = &workspace.config_of(parent_of(location));
      if (std::ranges::count(configs_, inner) == 0) configs_.push_back(inner);
    }
  }
  for (const std::string& path : workspace.options().schema) schema_paths_.push_back(workspace.locate(path));
  for (const Config* config : configs_) {
    std::ranges::copy(config->schema, std::back_inserter(schema_paths_));
    for (const catalog::Declaration& each : config->declarations)
      declarations_[to_lower(script::word_of(each.path))].push_back(&each);
  }
  std::vector<const Document*> scripts;
  for (const std::string& location : schema_paths_) add_schema(location, scripts);
  schema_ = DocumentIndex(std::move(scripts));
}

void Project::add_schema(const std::string& location, std::vector<const Document*>& scripts) {
  const FileSet& files = workspace_.files();
  const PathKind kind = files.kind_of(location);
  // An older revision may not have it yet.
  if (kind == PathKind::Missing && files.is_overlaid(location)) return;
  if (kind != PathKind::Folder) {
    const Document& document = workspace_.document_at(location);
    if (Exports::has_export_name(location)) return exports_.add(document.file());
    document.content().summary();
    return scripts.push_back(&document);
  }
  const auto wanted = [](const std::string& path, bool is_folder) {
    return is_folder || is_sql_file(path) || Exports::has_export_name(path);
  };
  for (const std::string& file : walk(files, location, wanted).files) {
    const Document& document = workspace_.document_at(file);
    if (document.content().try_summary() == nullptr) continue;
    if (Exports::has_export_name(file)) {
      exports_.add_if_export(document.file());
    } else {
      scripts.push_back(&document);
    }
  }
}

Dialect Project::dialect() const { return workspace_.usual_dialect(root_); }

bool Project::is_schema(const std::string& location) const {
  return std::ranges::any_of(schema_paths_, [&](const std::string& path) { return is_within(path, location); });
}

const std::vector<const Document*>& Project::documents() const {
  return documents_.get([this] {
    std::vector<std::string> folders{root_};
    if (models_) std::ranges::copy(models_->folders(), std::back_inserter(folders));
    std::vector<const Document*> documents = workspace_.documents_in(folders);
    std::erase_if(documents, [this](const Document* document) {
      const Project* own = try_project(*document);
      const bool is_model_here = models_ && models_->is_model(document->location());
      return own == nullptr || (own != this && document->is_derived() && !is_model_here);
    });
    return documents;
  });
}

const DocumentIndex& Project::index() const {
  return index_.get([this] { return DocumentIndex(documents()); });
}

void Project::add_models(const std::vector<std::string>& locations, std::vector<const Document*>& found) const {
  for (const std::string& location : locations) {
    const auto member = std::ranges::lower_bound(documents(), location, {}, &Document::location);
    if (member != documents().end() && (*member)->location() == location) found.push_back(*member);
  }
}

std::vector<const Document*> Project::documents_holding(std::string_view word) const {
  std::vector<const Document*> found = schema_.holding(word);
  std::ranges::copy(index().holding(word), std::back_inserter(found));
  return found;
}

std::vector<const script::Script*> Project::schema_scripts(std::string_view word) const {
  std::vector<const script::Script*> scripts = scripts_of(schema_.holding(word));
  std::ranges::copy(exports_.scripts(word), std::back_inserter(scripts));
  return scripts;
}

std::vector<const script::Script*> Project::project_scripts(std::string_view word) const {
  std::vector<const Document*> found = index().holding(word);
  std::erase_if(found, std::not_fn(may_define));
  if (models_) add_models(models_->locations_defining(word), found);
  return scripts_of(by_location(std::move(found)));
}

std::vector<const script::Script*> Project::scripts_using(std::string_view word) const {
  std::vector<const Document*> found = index().holding(word);
  if (models_) add_models(models_->locations_using(word), found);
  return scripts_of(by_location(std::move(found)));
}

std::vector<script::Library::Exported> Project::exported_tables(std::string_view word) const {
  return exports_.tables(word, *this);
}

std::vector<const catalog::Declaration*> Project::declarations(std::string_view word) const {
  const auto found = declarations_.find(to_lower(word));
  return found != declarations_.end() ? found->second : std::vector<const catalog::Declaration*>();
}

std::vector<const catalog::Declaration*> Project::tested_facts(const catalog::Path& path, Dialect dialect) const {
  return models_ ? models_->tested_facts(path, dialect) : std::vector<const catalog::Declaration*>();
}

}  // namespace mergelint::project
