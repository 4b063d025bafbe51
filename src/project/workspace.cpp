#include "project/workspace.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "dialect/detect.hpp"
#include "project/paths.hpp"
#include "project/project.hpp"
#include "text/source_file.hpp"

namespace mergelint::project {

Workspace::Workspace(Options options, const std::vector<std::string>& paths, Overlay overlay)
    : options_(std::move(options)), working_folder_(working_folder()), overlay_(std::move(overlay)) {
  for (const std::string& path : options_.schema) read_if_stream(path);
  for (const std::string& path : paths) {
    read_if_stream(path);
    const std::string& location = given_.emplace_back(locate(path));
    project_of(kind_of(location) == PathKind::Folder ? location : parent_of(location));
  }
}

Workspace::~Workspace() = default;

/// A stream can be read only once, so its text is kept.
void Workspace::read_if_stream(const std::string& path) {
  const std::string location = locate(path);
  if (overlay_.contains(location)) return;
  if (path == "-") {
    overlay_[location] = SourceFile::from_bytes(shown(location), read_bytes(STDIN_FILENO, "standard input"));
  } else if (kind_of(location) == PathKind::Other) {
    overlay_[location] = SourceFile::read(path);
  }
}

std::string Workspace::locate(const std::string& path) const {
  if (path.empty()) throw InputError("a path is empty");
  return absolute_path(path == "-" ? options_.stdin_filename : path, working_folder_);
}

std::string Workspace::shown(const std::string& location) const { return relative_path(location, working_folder_); }

const Document& Workspace::open(const std::string& path) const { return document_at(locate(path)); }

const Document& Workspace::document_at(const std::string& location) const {
  return *documents_.get(location, [&] {
    const auto content = overlay_.find(location);
    return std::make_unique<const Document>(*this, location, content != overlay_.end() ? content->second : nullptr);
  });
}

std::vector<const Document*> Workspace::documents_at(std::vector<std::string> locations) const {
  std::ranges::sort(locations);
  locations.erase(std::unique(locations.begin(), locations.end()), locations.end());
  std::vector<const Document*> documents;
  documents.reserve(locations.size());
  for (const std::string& location : locations) documents.push_back(&document_at(location));
  return documents;
}

bool Workspace::is_wanted(const std::string& location, bool is_folder) const {
  try {
    const Config& config = config_of(parent_of(location));
    if (!is_folder && !is_sql_file(location) && !config.covers(config.include, location)) return false;
    return !config.covers(config.exclude, location, is_folder);
  } catch (const InputError&) {
    // A bad configuration further down is reported by the files under it, if they are checked.
    return is_folder || is_sql_file(location);
  }
}

const Listing& Workspace::listing(const std::string& folder) const {
  return listings_.get(folder, [&] {
    return walk(folder, [this](const std::string& location, bool is_folder) { return is_wanted(location, is_folder); });
  });
}

bool Workspace::is_excluded(const std::string& location) const {
  const bool is_folder = kind_of(location) == PathKind::Folder;
  const Config& config = config_of(is_folder ? location : parent_of(location));
  return config.covers(config.exclude, location, is_folder);
}

Listing Workspace::files_at(const std::string& location) const {
  return kind_of(location) == PathKind::Folder ? listing(location) : Listing{{location}};
}

Workspace::Selection Workspace::select() const {
  Selection selection;
  std::vector<std::string> locations;
  for (const std::string& location : given_) {
    if (is_excluded(location)) {
      ++selection.excluded;
      continue;
    }
    const Listing found = files_at(location);
    locations.insert(locations.end(), found.files.begin(), found.files.end());
    for (const auto& [folder, cause] : found.failures) {
      selection.failures.push_back(fmt::format("{}: {}", shown(folder), cause));
    }
  }
  selection.documents = documents_at(std::move(locations));
  std::ranges::sort(selection.documents, {}, &Document::path);
  return selection;
}

std::vector<const Document*> Workspace::documents_in(const std::string& root) const {
  std::vector<std::string> locations = root.empty() ? std::vector<std::string>() : listing(root).files;
  // A path that was asked for counts even where a walk leaves it out, as it does generated SQL that git ignores.
  for (const std::string& location : given_) {
    if (!path_under(root, location) || is_excluded(location)) continue;
    const Listing found = files_at(location);
    locations.insert(locations.end(), found.files.begin(), found.files.end());
  }
  return documents_at(std::move(locations));
}

std::unique_ptr<Workspace> Workspace::revised(Overlay changes) const {
  changes.insert(overlay_.begin(), overlay_.end());
  return std::make_unique<Workspace>(options_, given_, std::move(changes));
}

std::unique_ptr<Workspace> Workspace::in_dialect(Dialect dialect) const {
  Options options = options_;
  options.dialect = dialect;
  return std::make_unique<Workspace>(std::move(options), given_, overlay_);
}

/// The nearest folder with a mergelint.toml or a dbt_project.yml; empty if there is none.
const std::string& Workspace::marked_root(std::string_view folder) const {
  return marked_roots_.get(folder, [&] {
    const bool here = folder.empty() || holds(folder, config_name) || holds(folder, "dbt_project.yml");
    return here ? std::string(folder) : marked_root(parent_of(folder));
  });
}

const Project& Workspace::project_of(std::string_view folder) const {
  return *folder_projects_.get(folder, [&] {
    std::string root = marked_root(folder);
    if (root.empty()) root = nearest_holding(folder, ".git");
    return projects_.get(root, [&] { return std::make_unique<const Project>(*this, root); }).get();
  });
}

const Config& Workspace::config_of(std::string_view folder) const {
  return *folder_configs_.get(marked_root(folder), [&] {
    std::string location;
    if (!options_.config.empty()) {
      location = locate(options_.config);
    } else if (const std::string_view holder = nearest_holding(marked_root(folder), config_name); !holder.empty()) {
      location = join_path(holder, config_name);
    }
    return &configs_.get(location,
                         [&] { return location.empty() ? Config() : read_config(location, options_.rule_names); });
  });
}

const std::optional<DialectChoice>& Workspace::dialect_of_tools(std::string_view folder) const {
  return tool_dialects_.get(folder, [&]() -> std::optional<DialectChoice> {
    if (folder.empty()) return std::nullopt;
    if (auto here = dialect_of_other_tools(folder)) return here;
    return holds(folder, ".git") ? std::nullopt : dialect_of_tools(parent_of(folder));
  });
}

DialectChoice Workspace::choose_dialect(const Document& document) const {
  if (auto commented = dialect_in_comment(document.file())) return std::move(*commented);
  if (options_.dialect) return {*options_.dialect, true, "from --dialect"};
  if (const auto configured = document.config().dialect_of(document.location())) {
    return {*configured, true, fmt::format("from {}", name_of(document.config().file->path()))};
  }
  if (const auto& of_tools = dialect_of_tools(parent_of(document.location()))) return *of_tools;
  if (const auto detected = detect_dialect(document.file().text()))
    return {*detected, false, "guessed from the syntax"};
  return {default_dialect, false, "the default"};
}

}  // namespace mergelint::project
