#include "project/dbt/files.hpp"

#include <algorithm>
#include <utility>

#include "project/paths.hpp"
#include "project/walk.hpp"
#include "project/workspace.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"

namespace mergelint::project::dbt {
namespace {

std::vector<std::string> files_under(const std::vector<std::string>& folders) {
  std::vector<std::string> files;
  for (const std::string& folder : folders) {
    const Listing listing = walk(folder, [](const std::string&, bool) { return true; });
    files.insert(files.end(), listing.files.begin(), listing.files.end());
  }
  return files;
}

bool is_yaml_file(std::string_view location) { return location.ends_with(".yml") || location.ends_with(".yaml"); }

Value yaml_or_none(const SourceFile& file) {
  try {
    return read_yaml(file);
  } catch (const InputError&) {
    return Value::none();
  }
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
    settings[name == "predicates" ? "incremental_predicates" : name] = names_and_values[at + 1];
  }
}

Files::Files(const Workspace& workspace, std::string root)
    : workspace_(workspace),
      root_(std::move(root)),
      project_file_(SourceFile::read(workspace.shown(join_path(root_, "dbt_project.yml")))),
      project_(read_yaml(*project_file_)),
      name_(under(project_, {"name"}).text),
      model_folders_(folders(project_.find("source-paths") ? "source-paths" : "model-paths", "models")) {}

std::vector<std::string> Files::folders(std::string_view setting, const char* usual) const {
  std::vector<std::string> found;
  for (const Value& path : as_list(under(project_, {setting}))) {
    if (path.known()) found.push_back(absolute_path(path.text, root_));
  }
  if (found.empty()) found.push_back(join_path(root_, usual));
  return found;
}

std::string Files::target_folder() const { return folders("target-path", "target").front(); }

std::shared_ptr<const SourceFile> Files::read_or_null(const std::string& location) const {
  try {
    return SourceFile::read(workspace_.shown(location));
  } catch (const InputError&) {
    return nullptr;
  }
}

const Files::Layout& Files::layout() const {
  return layout_.get([this] {
    Layout found;
    for (const std::string& file : files_under(model_folders_)) {
      if (is_yaml_file(file)) found.properties.push_back(file);
      if (is_sql_file(file)) found.models.emplace(to_lower(model_name(file)), file);
    }
    for (const auto& others : {folders("seed-paths", "seeds"), folders("snapshot-paths", "snapshots")}) {
      std::ranges::copy_if(files_under(others), std::back_inserter(found.properties), is_yaml_file);
    }
    std::ranges::copy_if(files_under(folders("macro-paths", "macros")), std::back_inserter(found.macros), is_sql_file);
    return found;
  });
}

bool Files::is_model(const std::string& location) const {
  return std::ranges::any_of(model_folders_,
                             [&](const std::string& folder) { return path_under(folder, location).has_value(); });
}

const std::string* Files::model_location(std::string_view name) const {
  const auto found = layout().models.find(to_lower(name));
  return found == layout().models.end() ? nullptr : &found->second;
}

Settings Files::settings(const std::string& location) const {
  std::string_view path;
  for (const std::string& folder : model_folders_) path = path_under(folder, location).value_or(path);
  path = path.substr(0, path.rfind('.'));

  Settings found;
  add_folder_settings(found, under(project_, {"models"}));
  const Value* level = &under(project_, {"models", name_});
  add_folder_settings(found, *level);
  for (size_t at = 0; at < path.size();) {
    const size_t end = std::min(path.find('/', at), path.size());
    level = &under(*level, {path.substr(at, end - at)});
    add_folder_settings(found, *level);
    at = end + 1;
  }
  for (const Described& model : described(model_name(location))) {
    if (model.source.is(Value::Kind::None)) add_settings(found, under(model.entry, {"config"}).items());
  }
  return found;
}

const Value* Files::variable(std::string_view name) const {
  const Value* own = under(project_, {"vars", name_}).find(name);
  return own ? own : under(project_, {"vars"}).find(name);
}

Files::Macros Files::read_macros() const {
  Macros macros;
  for (const std::string& location : layout().macros) {
    const auto file = read_or_null(location);
    if (!file) continue;
    try {
      macros.templates.push_back(
          std::make_unique<const syntax::jinja::Template>(syntax::jinja::parse_template(file->whole())));
    } catch (const SqlError&) {
      continue;  // Calls of its macros stay placeholders.
    }
    macros.files.push_back(file);
    const syntax::jinja::Template& nodes = *macros.templates.back();
    for (size_t index = 0; index < nodes.size(); ++index) {
      if (nodes[index].word == "macro") macros.by_name[macro_name(nodes[index])] = {&nodes, index};
    }
  }
  return macros;
}

std::optional<syntax::jinja::Macro> Files::macro(std::string_view name) const {
  if (name.starts_with(name_ + ".")) name.remove_prefix(name_.size() + 1);
  if (name.find('.') != std::string_view::npos) return std::nullopt;
  const Macros& macros = macros_.get([this] { return read_macros(); });
  const auto found = macros.by_name.find(name);
  return found == macros.by_name.end() ? std::nullopt : std::optional(found->second);
}

const std::vector<std::unique_ptr<Files::PropertiesFile>>& Files::properties() const {
  return properties_.get([this] {
    std::vector<std::unique_ptr<PropertiesFile>> all;
    for (const std::string& location : layout().properties) {
      const auto file = read_or_null(location);
      if (!file) continue;
      all.push_back(std::make_unique<PropertiesFile>());
      all.back()->file = file;
      all.back()->lower_text = to_lower(file->text());
    }
    return all;
  });
}

std::vector<Described> Files::described(std::string_view name) const {
  const std::string lower = to_lower(name);
  const auto is_it = [name](const Value& entry) {
    return equals_ignoring_case(under(entry, {"name"}).text, name) ||
           equals_ignoring_case(under(entry, {"identifier"}).text, name);
  };
  std::vector<Described> found;
  for (const auto& each : properties()) {
    if (each->lower_text.find(lower) == std::string::npos) continue;
    const Value& content = each->content.get([&each] { return yaml_or_none(*each->file); });
    for (const std::string_view kind : {"models", "seeds", "snapshots"}) {
      for (const Value& entry : under(content, {kind}).items()) {
        if (is_it(entry)) found.push_back({entry});
      }
    }
    for (const Value& source : under(content, {"sources"}).items()) {
      for (const Value& table : under(source, {"tables"}).items()) {
        if (is_it(table)) found.push_back({table, source});
      }
    }
  }
  return found;
}

std::vector<std::string> Files::shared_inputs() const {
  std::vector<std::string> inputs = layout().properties;
  inputs.insert(inputs.end(), layout().macros.begin(), layout().macros.end());
  inputs.push_back(join_path(root_, "dbt_project.yml"));
  return inputs;
}

}  // namespace mergelint::project::dbt
