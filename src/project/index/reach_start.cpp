// Where a Reach starts: the names that each kind of changed file can affect.

#include <algorithm>

#include "dialect/word_list.hpp"
#include "project/index/reach.hpp"
#include "project/project.hpp"
#include "script/name_index.hpp"
#include "syntax/outline/merge_text.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/source_file.hpp"
#include "text/split.hpp"

namespace mergelint::project {
namespace {

const script::Script* script_at(const Workspace& workspace, const std::string& location) {
  return workspace.files().kind_of(location) == PathKind::File ? workspace.document_at(location).try_script() : nullptr;
}

/// Null also for a project that cannot be opened.
const Models* models_at(const Workspace& workspace, const std::string& root) {
  try {
    return workspace.project_of(root).models();
  } catch (const InputError&) {
    return nullptr;
  }
}

/// The tables that a catalog export describes. Empty for a file that is missing or broken.
std::optional<std::vector<catalog::Path>> exported_paths(const Workspace& workspace, const std::string& location,
                                                         Dialect dialect) {
  Exports exports(dialect);
  try {
    exports.add_if_export(workspace.files().file(location)->source());
  } catch (const InputError&) {
    return std::vector<catalog::Path>();
  }
  return exports.paths();
}

bool is_include_command(std::string_view word) {
  return word.starts_with('@') ||
         is_listed("include import from \\i \\ir \\include :r !source !load start", to_lower(word));
}

bool includes_file(std::string_view line, std::string_view name) {
  const size_t at = line.find(name);
  if (at == std::string_view::npos || at == 0 || is_letter(line[at - 1]) || line[at - 1] == '_') return false;
  return !trim(line).starts_with("--") &&
         std::ranges::any_of(split(line.substr(0, at), " \t'\"{%-/"), is_include_command);
}

bool renders_alike(const script::Script& a, const script::Script& b) {
  const auto text = [](const syntax::FoundStatement& each) { return std::pair(each.span.text(), each.unreadable); };
  return a.outline().settings == b.outline().settings && a.outline().answers == b.outline().answers &&
         std::ranges::equal(a.statements(), b.statements(), {}, text, text) &&
         std::ranges::equal(a.alternatives(), b.alternatives(), [](auto& x, auto& y) { return renders_alike(*x, *y); });
}

}  // namespace

void Reach::touch(const std::string& location) {
  for (const Project* project : workspace_.projects_around(location)) {
    const Models* models = project->models();
    const bool is_own_model = models != nullptr && models->is_model(location);
    if (models != nullptr && models->is_input(location)) touch_models(*project, location);
    if (project->is_schema(location) && Exports::has_export_name(location)) {
      touch_export(*project, location);
    } else if (project->is_schema(location) || (is_own_model && workspace_.is_sql(location))) {
      touch_script(*project, location);
    } else if (path_under(project->root(), location) && workspace_.is_sql(location)) {
      // A model of another dbt project defines nothing in this one.
      const Document& document = workspace_.document_at(location);
      if (script_at(workspace_, location) == nullptr || !document.is_derived()) touch_script(*project, location);
    }
    const auto is_it = [&](const Config* config) { return config->location == location; };
    const bool was_config = name_of(location) == config_name && differs(location) &&
                            path_under(project->root(), location) &&
                            workspace_.files().kind_of(location) == PathKind::Missing;
    if (was_config || std::ranges::any_of(project->configs(), is_it)) touch_config(*project, location);
    if (differs(location) && !workspace_.is_sql(location)) touch_dialect(*project, location);
  }
}

void Reach::start(const Project& project, const Definitions& before, const Definitions& after,
                  const std::optional<script::Version>& since) {
  const auto add_name = [&](const Name& name, Effect effect) {
    if (name.path.empty()) return;
    // A declaration also applies to migrations that have already run.
    add({&project, name, effect == Effect::Facts ? script::Version() : since.value_or(script::Version())}, effect);
  };
  for (const auto& [name, effect] : after.differences(before)) add_name(name, effect);
  for (const std::string& word : after.endangered_differently(before)) {
    add_name({catalog::path_of(syntax::parse_name(word, project.dialect()))}, Effect::Definition);
    for (const Document* document : project.documents_holding(word)) {
      const script::Script* script = document->try_script();
      for (size_t i = 0; script != nullptr && i < script->statements().size(); ++i) {
        const syntax::FoundStatement& found = script->statements()[i];
        if (script::is_ddl(found.kind) && syntax::has_word(found.span.text(), to_lower(word)))
          add_name({script->object_path(i, 0)}, Effect::Definition);
      }
    }
  }
}

/// Marks the scripts that include the file, by a template's `include` or a client's `\i` or `!source`.
void Reach::touch_includers(const Project& project, const std::string& location) {
  const std::string_view name = name_of(location);
  for (const Document* document : project.documents_holding(name)) {
    if (document->location() == location || !document->may_hold_load()) continue;
    const auto includes = [&](std::string_view line) { return includes_file(line, name); };
    if (std::ranges::none_of(split(document->file().text(), "\r\n"), includes)) continue;
    loads_[document->location()] = std::nullopt;
    includers_.insert(document->location());
  }
}

void Reach::touch_script(const Project& project, const std::string& location) {
  touch_includers(project, location);
  Definitions before;
  Definitions after;
  const script::Script* newer = script_at(workspace_, location);
  const script::Script* older = nullptr;
  if (differs(location)) {
    const auto former = older_->former_locations.find(location);
    older = script_at(older_->workspace, former != older_->former_locations.end() ? former->second : location);
    // What was renamed is compared under its new location.
    const auto moved_from_here = [&](const auto& rename) {
      return rename.second == location && workspace_.is_sql(rename.first) && path_under(project.root(), rename.first);
    };
    if (newer == nullptr && std::ranges::any_of(older_->former_locations, moved_from_here)) return;
    if (former != older_->former_locations.end() && !path_under(project.root(), former->second)) older = nullptr;
  }
  if (older != nullptr) before.add(*older);
  if (newer != nullptr) after.add(*newer);
  const script::Script* either = newer != nullptr ? newer : older;
  const bool keeps_version = either != nullptr && (older == nullptr || older->version() == either->version());
  start(project, before, after, keeps_version ? either->version() : std::nullopt);
}

void Reach::touch_models(const Project& project, const std::string& location) {
  const Models* older_models = differs(location) ? models_at(older_->workspace, project.root()) : nullptr;
  std::vector<std::string> candidates = project.models()->locations_made_from(location);
  Definitions before;
  Definitions after(project.models()->facts_in(location, project.dialect()));
  if (older_models != nullptr) {
    std::ranges::copy(older_models->locations_made_from(location), std::back_inserter(candidates));
    before = Definitions(older_models->facts_in(location, project.dialect()));
  }

  const FilePtr file = workspace_.files().file(location);
  for (const std::string& candidate : candidates) {
    const Document& document = workspace_.document_at(candidate);
    if (compared_.contains(&document) || !workspace_.is_sql(candidate)) continue;
    const script::Script* newer = script_at(workspace_, candidate);
    const script::Script* older = older_models != nullptr ? script_at(older_->workspace, candidate) : nullptr;
    if (older_models == nullptr) {
      if (newer == nullptr || !document.is_derived() || std::ranges::count(document.model().inputs, file) == 0)
        continue;
    } else if (older == newer || (older != nullptr && newer != nullptr && renders_alike(*older, *newer))) {
      continue;
    }
    compared_.insert(&document);
    loads_[candidate] = std::nullopt;
    if (older != nullptr) before.add(*older);
    if (newer != nullptr) after.add(*newer);
  }
  start(project, before, after);
}

void Reach::reach_all(const Project& project, std::string_view folder) {
  for (const Document* document : project.documents()) {
    if (&document->project() == &project && (folder.empty() || path_under(folder, document->location())))
      loads_[document->location()] = std::nullopt;
  }
}

void Reach::touch_config(const Project& project, const std::string& location) {
  const std::string_view folder = workspace_.options().config.empty() ? parent_of(location) : "";
  if (!differs(location)) return reach_all(project, folder);
  try {
    const Config& newer = workspace_.config_of(parent_of(location));
    const Config& older = older_->workspace.config_of(parent_of(location));
    if (newer.settings != older.settings || newer.location != older.location) reach_all(project, folder);
    start(project, Definitions(older.declarations), Definitions(newer.declarations));
  } catch (const InputError&) {
    reach_all(project, folder);
  }
}

void Reach::touch_export(const Project& project, const std::string& location) {
  const Dialect dialect = project.dialect();
  for (const Workspace* side : {&workspace_, differs(location) ? &older_->workspace : &workspace_}) {
    const auto paths = exported_paths(*side, location, dialect);
    if (!paths) return reach_all(project);
    for (const catalog::Path& path : *paths) add({&project, {path}}, Effect::Definition);
  }
}

void Reach::touch_dialect(const Project& project, const std::string& location) {
  const auto chosen = [&](const Workspace& side) {
    const std::optional<DialectChoice>& choice = side.dialect_of_tools(parent_of(location));
    return choice ? std::optional(choice->dialect) : std::nullopt;
  };
  if (chosen(workspace_) != chosen(older_->workspace)) reach_all(project, parent_of(location));
}

}  // namespace mergelint::project
