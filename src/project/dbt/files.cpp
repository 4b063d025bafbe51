#include "project/dbt/files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "project/dbt/adapter_choice.hpp"
#include "project/index/walk.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"
#include "text/split.hpp"

namespace mergelint::project::dbt {
namespace {

std::vector<std::string> folders(const Value& project, const std::string& root, std::string_view setting,
                                 const char* usual) {
  std::vector<std::string> found;
  for (const Value& path : as_list(under(project, {setting}))) {
    if (path.known()) found.push_back(absolute_path(path.text, root));
  }
  if (found.empty()) found.push_back(join_path(root, usual));
  return found;
}

bool is_under_any(const std::vector<std::string>& folders, const std::string& location) {
  return std::ranges::any_of(folders,
                             [&](const std::string& folder) { return path_under(folder, location).has_value(); });
}

/// The SQL and YAML files under the folders.
std::vector<std::string> files_under(const FileSet& set, const std::vector<std::string>& folders) {
  const auto wanted = [](const std::string& path, bool is_folder) {
    return is_folder || is_sql_file(path) || is_yaml_file(path);
  };
  std::vector<std::string> files;
  for (const std::string& folder : folders)
    std::ranges::copy(walk(set, folder, wanted).files, std::back_inserter(files));
  return sorted_unique(std::move(files));
}

const Value& required_yaml(const File& file) {
  if (!yaml_of(file).failure.empty()) throw InputError(yaml_of(file).failure);
  return yaml_of(file).content;
}

/// In dbt_project.yml a dict is a folder, unless its name has a plus or is that of a setting.
void add_folder_settings(Settings& settings, const Value& folder) {
  if (!folder.is(Value::Kind::Dict)) return;
  const std::vector<Value>& entries = folder.items();
  for (size_t at = 0; at + 1 < entries.size(); at += 2) {
    const std::string& name = entries[at].text;
    if (!entries[at + 1].is(Value::Kind::Dict) || name.starts_with('+') || name == "partition_by") {
      add_settings(settings, {entries[at], entries[at + 1]});
    }
  }
}

/// The folders and the file's name, without its extension, that lead to it from one of `folders`.
std::vector<std::string> steps_under(const std::vector<std::string>& folders, const std::string& location) {
  std::string_view path;
  for (const std::string& folder : folders) path = path_under(folder, location).value_or(path);
  std::vector<std::string> steps;
  for (const std::string_view step : split(path.substr(0, path.rfind('.')), "/")) steps.emplace_back(step);
  return steps;
}

/// Those of a section of dbt_project.yml along the steps, and then those of the entries in properties files.
Settings layered_settings(const Value& section, const std::string& project, const std::vector<std::string>& steps,
                          const std::vector<Described>& entries) {
  Settings found;
  add_folder_settings(found, section);
  const Value* level = &under(section, {project});
  add_folder_settings(found, *level);
  for (const std::string& step : steps) add_folder_settings(found, *(level = &under(*level, {step})));
  for (const Described& model : entries) {
    add_settings(found, under(*model.entry, {"config"}).items());
    if (model.version != nullptr) add_settings(found, under(*model.version, {"config"}).items());
  }
  return found;
}

}  // namespace

std::string_view model_name(std::string_view location) {
  const std::string_view name = name_of(location);
  return name.substr(0, name.rfind('.'));
}

void add_settings(Settings& settings, const std::vector<Value>& names_and_values) {
  for (size_t at = 0; at + 1 < names_and_values.size(); at += 2) {
    std::string name = names_and_values[at].text;
    std::erase(name, '+');
    std::ranges::replace(name, '-', '_');
    const Value& given = names_and_values[at + 1];
    const auto [entry, is_new] = settings.try_emplace(name == "predicates" ? "incremental_predicates" : name, given);
    if (is_new) continue;
    const bool adds = name.ends_with("_hook");
    entry->second =
        adds ? apply_operator("+", Value::list(as_list(entry->second)), Value::list(as_list(given))) : given;
  }
}

std::string quoted_argument(std::string_view code, std::string_view name) {
  for (size_t at = code.find(name); at != std::string_view::npos; at = code.find(name, at + 1)) {
    std::string_view rest = trim(code.substr(at + name.size()));
    if (!rest.starts_with('=')) continue;
    rest = trim(rest.substr(1));
    if (rest.starts_with('"') || rest.starts_with('\'')) return std::string(rest.substr(1, rest.find(rest[0], 1) - 1));
  }
  return {};
}

bool defines_snapshots(const File& file) {
  const File::Summary* summary = file.try_summary();
  if (summary == nullptr || !summary->words.may_hold_any({"snapshots"}) || !summary->words.may_hold_any({"relation"}))
    return false;
  return std::ranges::any_of(under(yaml_of(file).content, {"snapshots"}).items(),
                             [](const Value& entry) { return entry.find("relation") != nullptr; });
}

std::vector<std::string> model_folders(const FileSet& files, const std::string& root) {
  const Value& project = yaml_in(files, root, "dbt_project.yml");
  return folders(project, root, project.find("source-paths") ? "source-paths" : "model-paths", "models");
}

Files::Files(const FileSet& set, std::string root)
    : set_(set),
      root_(std::move(root)),
      project_file_(set.file(join_path(root_, "dbt_project.yml"))),
      project_(required_yaml(*project_file_)),
      name_(under(project_, {"name"}).text),
      model_folders_(dbt::model_folders(set, root_)),
      snapshot_folders_(folders(project_, root_, "snapshot-paths", "snapshots")),
      properties_folders_(model_folders_) {
  std::ranges::copy(folders(project_, root_, "seed-paths", "seeds"), std::back_inserter(properties_folders_));
  std::ranges::copy(snapshot_folders_, std::back_inserter(properties_folders_));
}

const Value* Files::variable(std::string_view name) const {
  const Value* own = under(project_, {"vars", name_}).find(name);
  return own ? own : under(project_, {"vars"}).find(name);
}

std::string Files::target_folder() const { return folders(project_, root_, "target-path", "target").front(); }

std::string_view Files::adapter_type() const {
  return adapter_type_.get([this] { return std::string(named_adapter(set_, root_).type); });
}

const Files::Layout& Files::layout() const {
  return layout_.get([this] {
    Layout found;
    for (const std::string& file : files_under(set_, properties_folders_)) {
      if (is_yaml_file(file)) found.properties.push_back(file);
      if (!is_model(file)) continue;
      if (is_snapshot(file) || is_yaml_file(file)) {
        found.snapshots.push_back(file);
      } else {
        found.models[to_lower(model_name(file))].push_back(file);
      }
    }
    return found;
  });
}

bool Files::is_model(const std::string& location) const {
  if (!is_yaml_file(location)) return is_under_any(model_folders_, location) || is_snapshot(location);
  return is_properties(location) && set_.kind_of(location) == PathKind::File && defines_snapshots(*set_.file(location));
}

bool Files::is_snapshot(const std::string& location) const {
  return is_sql_file(location) && is_under_any(snapshot_folders_, location);
}

std::vector<std::string> Files::models_and_snapshots() const {
  std::vector<std::string> all;
  for (const auto& [name, locations] : layout().models) std::ranges::copy(locations, std::back_inserter(all));
  std::ranges::copy(snapshots(), std::back_inserter(all));
  return all;
}

std::vector<std::string> Files::models_named(std::string_view name) const {
  return has_model(name) ? layout().models.at(to_lower(name)) : std::vector<std::string>();
}

bool Files::has_model(std::string_view name) const { return layout().models.contains(to_lower(name)); }

bool Files::is_properties(const std::string& location) const {
  return is_yaml_file(location) && is_under_any(properties_folders_, location);
}

bool Files::is_macros(const std::string& location) const {
  return is_sql_file(location) && std::ranges::any_of(packages(), [&](const Package& each) {
           return is_under_any(each.macro_folders, location);
         });
}

const Properties& Files::properties() const {
  const auto file_at = [this](const std::string& location) { return set_.file(location); };
  return properties_.get([&] { return Properties(transformed(layout().properties, file_at)); });
}

std::string Files::file_name_of(const Described& model) const {
  if (model.version == nullptr) return model.name();
  if (const Value* named = model.version->find("defined_in")) return named->printed();
  const std::string usual = fmt::format("{}_v{}", model.name(), under(*model.version, {"v"}).printed());
  return has_model(usual) || !has_model(model.name()) ? usual : model.name();
}

Properties::Found Files::model_entries(std::string_view name) const {
  Properties::Found found = properties().find(name);
  if (const size_t mark = name.rfind("_v"); mark != std::string_view::npos) {
    const Properties::Found versions = properties().find(name.substr(0, mark), "versions");
    std::ranges::copy(versions.entries, std::back_inserter(found.entries));
    std::ranges::copy(versions.files, std::back_inserter(found.files));
  }
  std::erase_if(found.entries, [&](const Described& each) {
    return each.kind != Described::Kind::Model || !equals_ignoring_case(file_name_of(each), name);
  });
  return found;
}

Properties::Found Files::snapshot_entries(std::string_view name) const {
  Properties::Found found = properties().find(name, "snapshots");
  std::erase_if(found.entries, [](const Described& each) { return each.kind != Described::Kind::Other; });
  return found;
}

Settings Files::settings(const std::string& location, const std::vector<Described>& entries) const {
  std::vector<std::string> steps = steps_under(model_folders_, location);
  for (const Described& model : entries) {
    if (model.version == nullptr || steps.empty()) continue;
    steps.back() = model.name();
    steps.push_back("v" + under(*model.version, {"v"}).printed());
    break;
  }
  return layered_settings(under(project_, {"models"}), name_, steps, entries);
}

Settings Files::snapshot_settings(const std::string& location, const std::string& name) const {
  std::vector<std::string> steps = steps_under(properties_folders_, location);
  if (is_yaml_file(location) && !steps.empty()) steps.pop_back();
  steps.push_back(name);
  return layered_settings(under(project_, {"snapshots"}), name_, steps, snapshot_entries(name).entries);
}

const std::vector<Files::Package>& Files::packages() const {
  return packages_.get([this] {
    std::vector<std::string> roots;
    for (const char* list : {"packages.yml", "dependencies.yml"}) {
      if (!set_.holds(root_, list)) continue;
      for (const Value& package : under(yaml_in(set_, root_, list), {"packages"}).items()) {
        if (const Value* local = package.find("local"); local && local->known())
          roots.push_back(absolute_path(local->text, root_));
      }
    }
    const std::string installed = folders(project_, root_, "packages-install-path", "dbt_packages").front();
    const size_t first_installed = roots.size();
    for (const FileSet::Entry& entry : set_.directory(installed).entries)
      roots.push_back(join_path(installed, entry.name));
    std::sort(roots.begin() + static_cast<ptrdiff_t>(first_installed), roots.end());

    std::vector<Package> found{{name_, folders(project_, root_, "macro-paths", "macros")}};
    for (const std::string& root : roots) {
      const Value& project = yaml_in(set_, root, "dbt_project.yml");
      const std::string& name = under(project, {"name"}).text;
      // Skip well-known packages: their macros mostly query the warehouse, so expanding them gains nothing.
      if (name.empty() || never_configures(name) || std::ranges::count(found, name, &Package::name) > 0) continue;
      found.push_back({name, folders(project, root, "macro-paths", "macros")});
    }
    return found;
  });
}

const std::vector<std::pair<std::string, Macros>>& Files::macros() const {
  return macros_.get([this] {
    std::vector<std::pair<std::string, Macros>> all;
    for (const Package& package : packages()) {
      std::vector<FilePtr> files;
      for (const std::string& location : files_under(set_, package.macro_folders)) {
        if (is_sql_file(location)) files.push_back(set_.file(location));
      }
      all.emplace_back(package.name, Macros(std::move(files)));
    }
    return all;
  });
}

const Macros::Definition* Files::macro(std::string_view name) const {
  const size_t dot = name.find('.');
  for (const auto& [package, defined] : macros()) {
    // A package's macros call each other without its name.
    if (dot != std::string_view::npos && name.substr(0, dot) != package) continue;
    if (const Macros::Definition* found = defined.find(name.substr(dot + 1))) return found;
  }
  return nullptr;
}

std::vector<std::string> Files::shared_inputs() const {
  std::vector<std::string> inputs = layout().properties;
  std::ranges::copy(files_under(set_, packages().front().macro_folders), std::back_inserter(inputs));
  inputs.push_back(join_path(root_, "dbt_project.yml"));
  return inputs;
}

}  // namespace mergelint::project::dbt
