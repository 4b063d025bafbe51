#include "project/workspace.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "dialect/detect.hpp"
#include "dialect/execution.hpp"
#include "project/dbt/adapter_choice.hpp"
#include "project/dbt/dbt.hpp"
#include "project/dbt/files.hpp"
#include "project/git/history.hpp"
#include "project/paths.hpp"
#include "project/project.hpp"
#include "syntax/outline/notebook.hpp"
#include "text/ranges.hpp"
#include "text/source_file.hpp"

namespace mergelint::project {

namespace {

constexpr std::string_view dbt_marker = "dbt_project.yml";

bool is_settings_file(std::string_view location) { return is_yaml_file(location) || name_of(location) == config_name; }

bool hosts_load(const FileSet& files, const std::string& location) {
  const File::Summary* summary = syntax::is_host_file(location) ? files.file(location)->try_summary() : nullptr;
  return summary != nullptr && (summary->says_merge || summary->says_other_load);
}

/// Whether a file without a SQL extension nevertheless begins with SQL.
bool starts_as_sql(const File& file) {
  if (is_sql_file(file.path()) || syntax::is_host_file(file.path()) || file.try_summary() == nullptr ||
      !file.summary().may_define)
    return false;
  try {
    const script::Script script(
        file.path(),
        syntax::outline(file.source().whole(), detect_dialect(file.source().text()).value_or(default_dialect)));
    if (script.statements().empty()) return false;
    const syntax::StatementKind kind = script.statements().front().kind;
    return kind == syntax::StatementKind::Routine || script.try_parse(0) != nullptr;
  } catch (const InputError&) {
    return false;
  }
}

template <class Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

}  // namespace

Workspace::Workspace(Options options, const std::vector<std::string>& paths, FileSet files)
    : options_(std::move(options)), files_(std::move(files)) {
  for (const std::string& path : options_.schema) read_if_stream(path);
  for (const std::string& path : paths) {
    read_if_stream(path);
    const std::string& location = given_.emplace_back(locate(path));
    if (files_.is_folder(location)) given_folders_.push_back(location);
  }
  for (const std::string& location : given_) {
    if (files_.is_folder(location) || is_settings_file(location) || is_excluded(location)) continue;
    if (!options_.paths_of_any_kind || starts_as_sql(*files_.file(location))) named_sql_.insert(location);
  }
  for (const std::string& location : given_) project_of(files_.folder_at(location));
}

Workspace::~Workspace() = default;

/// Standard input or a pipe can be read only once, so its text is kept.
void Workspace::read_if_stream(const std::string& path) {
  const std::string location = locate(path);
  if (files_.is_overlaid(location) || (path != "-" && kind_of(location) != PathKind::Other)) return;
  const auto text = path == "-" ? SourceFile::from_bytes(shown(location), read_bytes(STDIN_FILENO, "standard input"))
                                : SourceFile::read(path);
  files_ = files_.revised({{location, File::of(text)}});
}

std::string Workspace::locate(const std::string& path) const {
  if (path.empty()) throw InputError("a path is empty");
  return absolute_path(path == "-" ? options_.stdin_filename : path, files_.working_folder());
}

const Document& Workspace::open(const std::string& path) const { return document_at(locate(path)); }

const Document& Workspace::document_at(const std::string& location) const {
  return *documents_.get(location, [&] { return std::make_unique<const Document>(*this, location); });
}

std::vector<const Document*> Workspace::documents_at(std::vector<std::string> locations) const {
  return transformed(sorted_unique(std::move(locations)), [this](const auto& each) { return &document_at(each); });
}

bool Workspace::is_wanted(const std::string& location, bool is_folder) const {
  try {
    const Config& config = config_of(parent_of(location));
    if (!is_folder && !is_sql_file(location) && !config.covers(config.include, location) &&
        !is_dbt_load_without_sql(files_, location) && !hosts_load(files_, location))
      return false;
    return !config.covers(config.exclude, location, is_folder);
  } catch (const InputError&) {
    // A bad configuration further down is reported by the files under it, if they are checked.
    return is_folder || is_sql_file(location);
  }
}

const Workspace::Contents& Workspace::listing(const std::string& folder) const {
  return listings_.get(folder, [&] {
    const auto wanted = [this](const std::string& location, bool is_folder) {
      return is_wanted(location, is_folder) || (!is_folder && is_settings_file(location));
    };
    Contents contents{files_.is_folder(folder) ? walk(files_, folder, wanted) : Listing()};
    std::ranges::copy_if(contents.files, std::back_inserter(contents.settings), is_settings_file);
    std::erase_if(contents.files,
                  [this](const std::string& location) { return is_settings_file(location) && !is_sql(location); });
    return contents;
  });
}

bool Workspace::is_excluded(const std::string& location) const {
  const Config& config = config_of(files_.folder_at(location));
  return config.covers(config.exclude, location, files_.is_folder(location));
}

const Workspace::ModelFolders& Workspace::model_folders_under(const std::string& folder) const {
  return model_folders_.get(folder, [&] {
    ModelFolders found;
    for (const std::string& location : listing(folder).settings) {
      if (name_of(location) != dbt_marker) continue;
      const std::string root(parent_of(location));
      for (std::string& models : dbt::model_folders(files_, root)) found.emplace_back(root, std::move(models));
    }
    return found;
  });
}

Workspace::Contents Workspace::contents_at(const std::string& location) const {
  if (!files_.is_folder(location)) {
    Contents one;
    if (is_sql(location)) one.files.push_back(location);
    if (is_settings_file(location)) one.settings.push_back(location);
    return one;
  }
  Contents contents = listing(location);
  for (const auto& [root, models] : model_folders_under(location)) {
    if (is_within(location, models)) continue;
    append(contents.files, listing(models).files);
    append(contents.settings, listing(models).settings);
    append(contents.failures, listing(models).failures);
  }
  return contents;
}

Workspace::Selection Workspace::select() const {
  Selection selection;
  std::vector<std::string> locations;
  std::vector<std::string> settings;
  if (!options_.config.empty() && !given_folders_.empty()) settings.push_back(locate(options_.config));
  for (const std::string& location : given_) {
    if (is_excluded(location)) {
      ++selection.excluded;
      continue;
    }
    const Contents found = contents_at(location);
    append(locations, found.files);
    append(settings, found.settings);
    for (const auto& [folder, cause] : found.failures)
      selection.failures.push_back(fmt::format("{}: {}", shown(folder), cause));
  }
  selection.settings = documents_at(std::move(settings));
  selection.documents = documents_at(std::move(locations));
  std::ranges::sort(selection.documents, {}, &Document::path);
  return selection;
}

std::vector<const Document*> Workspace::documents_in(const std::vector<std::string>& folders) const {
  std::vector<std::string> locations;
  for (const std::string& folder : folders) {
    if (&folder != &folders.front() && is_within(folders.front(), folder)) continue;
    if (!folder.empty()) append(locations, listing(folder).files);
    // A path that was given counts even if a walk would skip it, such as generated SQL that git ignores.
    for (const std::string& location : given_) {
      if (!path_under(folder, location) || is_excluded(location)) continue;
      if (files_.is_folder(location)) {
        append(locations, listing(location).files);
      } else if (is_sql(location)) {
        locations.push_back(location);
      }
    }
  }
  return documents_at(std::move(locations));
}

std::unique_ptr<Workspace> Workspace::revised(Overlay changes) const {
  return std::make_unique<Workspace>(options_, given_, files_.revised(std::move(changes)));
}

std::unique_ptr<Workspace> Workspace::in_dialect(Dialect dialect) const {
  Options options = options_;
  options.dialect = dialect;
  return std::make_unique<Workspace>(std::move(options), given_, files_);
}

/// The nearest folder with a mergelint.toml or a dbt_project.yml; empty if there is none.
const std::string& Workspace::marked_root(std::string_view folder) const {
  return marked_roots_.get(folder, [&] {
    const bool here = folder.empty() || files_.holds(folder, config_name) || files_.holds(folder, dbt_marker);
    return here ? std::string(folder) : marked_root(parent_of(folder));
  });
}

/// The root of the folder's project. A model always belongs to its dbt project, whatever configuration lies between.
std::string Workspace::root_of(std::string_view folder) const {
  const std::string& marked = marked_root(folder);
  std::string dbt_root(files_.nearest_holding(marked, dbt_marker));
  const auto holds_folder = [&](const std::string& models) { return is_within(models, folder); };
  if (!dbt_root.empty() &&
      (dbt_root == marked || std::ranges::any_of(dbt::model_folders(files_, dbt_root), holds_folder)))
    return dbt_root;
  std::string root(marked.empty() ? files_.nearest_holding(folder, ".git") : marked);
  // For --affected, the loads that read the given files lie elsewhere, so search the whole working folder.
  if (root.empty() && options_.paths_of_any_kind && is_within(files_.working_folder(), folder))
    root = files_.working_folder();
  std::vector<std::string> places = given_folders_;
  if (!root.empty()) places.push_back(root);
  for (const std::string& place : places) {
    for (const auto& [owner, models] : model_folders_under(place)) {
      if (is_within(models, folder)) return owner;
    }
  }
  return root;
}

const Project& Workspace::project_of(std::string_view folder) const {
  return *folder_projects_.get(folder, [&] {
    const std::string root = root_of(folder);
    return projects_.get(root, [&] { return std::make_unique<const Project>(*this, root); }).get();
  });
}

const std::vector<const Project*>& Workspace::projects_around(const std::string& location) const {
  std::string top = repository_of(std::string(parent_of(location)), files_.working_folder());
  if (top.empty()) top = root_of(parent_of(location));
  return repository_projects_.get(top, [&] {
    std::vector<std::string> folders = given_folders_;
    folders.push_back(top.empty() ? std::string(parent_of(location)) : top);
    for (const std::string& file : top.empty() ? std::vector<std::string>() : listing(top).settings) {
      if (name_of(file) == config_name || name_of(file) == dbt_marker) folders.emplace_back(parent_of(file));
    }
    // A submodule is a project too.
    for (const std::string& file : holds(top, ".gitmodules") ? listing(top).files : std::vector<std::string>())
      folders.emplace_back(files_.nearest_holding(parent_of(file), ".git"));
    std::vector<const Project*> projects;
    for (const std::string& folder : folders) {
      try {
        if (std::ranges::count(projects, &project_of(folder)) == 0) projects.push_back(&project_of(folder));
      } catch (const InputError&) {
        continue;  // The error is reported by that project's own files, if they are checked.
      }
    }
    return projects;
  });
}

const Config& Workspace::config_of(std::string_view folder) const {
  return *folder_configs_.get(marked_root(folder), [&] {
    std::string location;
    if (!options_.config.empty()) {
      location = locate(options_.config);
    } else if (const std::string_view holder = files_.nearest_holding(marked_root(folder), config_name);
               !holder.empty()) {
      location = join_path(holder, config_name);
    }
    return &configs_.get(
        location, [&] { return location.empty() ? Config() : read_config(files_, location, options_.rule_names); });
  });
}

const std::optional<DialectChoice>& Workspace::dialect_of_tools(std::string_view folder) const {
  return tool_dialects_.get(folder, [&]() -> std::optional<DialectChoice> {
    if (folder.empty()) return std::nullopt;
    if (auto here = dialect_of_other_tools(files_, folder)) return here;
    return holds(folder, ".git") ? std::nullopt : dialect_of_tools(parent_of(folder));
  });
}

Dialect Workspace::usual_dialect(std::string_view folder) const {
  const std::optional<DialectChoice>& of_tools = dialect_of_tools(folder);
  return options_.dialect.value_or(config_of(folder).dialect.value_or(of_tools ? of_tools->dialect : default_dialect));
}

DialectChoice Workspace::choose_dialect(const Document& document) const {
  if (auto commented = dialect_in_comment(document.file())) return std::move(*commented);
  if (options_.dialect) return {*options_.dialect, true, "from --dialect"};
  if (const auto configured = document.config().dialect_of(document.location())) {
    return {*configured, true, fmt::format("from {}", name_of(document.config().file->path()))};
  }
  if (const auto& of_tools = dialect_of_tools(parent_of(document.location()))) return *of_tools;
  const std::string_view text = document.file().text();
  std::optional<DialectChoice> guess =
      syntax::is_host_file(document.location()) ? dialect_of_imports(text) : std::nullopt;
  if (const auto detected = guess ? std::nullopt : detect_dialect(text))
    guess = {*detected, false, "guessed from the syntax"};
  if (const auto named = guess ? lookalike_by_folder(guess->dialect, document.location()) : std::nullopt)
    guess = {*named, false, "guessed from the syntax and the folder's name"};
  // A project runs on one engine, though few of its models show which.
  const std::string_view project = files_.nearest_holding(parent_of(document.location()), dbt_marker);
  if (!project.empty() && !syntax::is_host_file(document.location()) &&
      (!guess || text.find("{{") != std::string_view::npos)) {
    const std::optional<Dialect>& voted =
        model_dialects_.get(project, [&] { return dbt::dialect_of_models(files_, std::string(project)); });
    if (voted) guess = {*voted, false, "guessed from the project's models"};
  }
  // A program that reads one engine often writes to another, and the syntax in its strings is not looked at above.
  const bool needs_conflicts = !document.is_derived() && says(text, "on conflict") && !says(text, "when matched") &&
                               !says(text, "when not matched");
  const auto has_conflicts = [](Dialect dialect) { return execution(dialect).conflicts != ConflictRule::None; };
  if (needs_conflicts && !has_conflicts(guess ? guess->dialect : default_dialect)) {
    const auto all = all_dialects();
    return {*std::ranges::find_if(all, has_conflicts), false, "guessed from ON CONFLICT"};
  }
  return guess.value_or(DialectChoice{default_dialect, false, "the default"});
}

}  // namespace mergelint::project
