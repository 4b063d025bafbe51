#include "project/index/walk.hpp"

#include <algorithm>
#include <memory>
#include <set>

#include "dialect/word_list.hpp"
#include "project/index/file_set.hpp"
#include "project/paths.hpp"
#include "project/patterns.hpp"
#include "text/ascii.hpp"
#include "text/split.hpp"

namespace mergelint::project {
namespace {

constexpr std::string_view sql_extensions = ".sql .sqlx .ddl .dml .pkb .pks .pls .plb .prc .hql .pgsql .tsql";
constexpr std::string_view template_extensions = ".j2 .jinja .jinja2 .tpl .tmpl .template";
constexpr std::string_view foreign_folders = ".git .hg .svn node_modules site-packages .terraform";
constexpr std::string_view dbt_folders = "target dbt_packages dbt_modules dbt_internal_packages";

bool among(std::string_view names, std::string_view name) { return is_listed(names, to_lower(name)); }

std::string_view extension_of(std::string_view name) { return name.substr(std::min(name.rfind('.'), name.size())); }

bool is_dbt_folder(std::string_view folder) {
  return among(dbt_folders, name_of(folder)) && holds(parent_of(folder), "dbt_project.yml");
}

/// One file of patterns, and those further out.
struct Ignores {
  std::string folder;
  Patterns patterns;
  std::shared_ptr<const Ignores> outer;
};
using IgnoresPtr = std::shared_ptr<const Ignores>;

IgnoresPtr with_file(const FileSet& files, IgnoresPtr outer, std::string_view folder, std::string_view name) {
  Patterns patterns;
  const std::string_view text = files.text_or_nothing(join_path(folder, name));
  for (const std::string_view line : split(text, "\r\n")) patterns.add(line);
  if (patterns.empty()) return outer;
  return std::make_shared<const Ignores>(Ignores{std::string(folder), std::move(patterns), std::move(outer)});
}

bool is_ignored(const Ignores* ignores, std::string_view path, bool is_folder) {
  for (; ignores != nullptr; ignores = ignores->outer.get()) {
    if (const auto said = ignores->patterns.verdict(*path_under(ignores->folder, path), is_folder)) return *said;
  }
  return false;
}

/// What the repository around a folder says of it. A folder that is asked for though git ignores it is walked whole.
IgnoresPtr ignores_above(const FileSet& files, std::string_view folder) {
  const std::string_view root = nearest_holding(folder, ".git");
  if (root.empty()) return nullptr;
  IgnoresPtr ignores = with_file(files, nullptr, root, ".git/info/exclude");
  std::string above(root);
  for (const std::string_view name : split(folder.substr(root.size()), "/")) {
    ignores = with_file(files, ignores, above, ".gitignore");
    above = join_path(above, name);
    if (is_ignored(ignores.get(), above, true)) return nullptr;
  }
  return ignores;
}

/// Adds each link whose file is not listed yet.
void add_links(std::vector<std::string>& files, const std::set<std::string>& links) {
  if (links.empty()) return;
  std::set<std::string> seen;
  for (const std::string& file : files) seen.insert(real_path(file));
  for (const std::string& link : links) {
    if (seen.insert(real_path(link)).second) files.push_back(link);
  }
}

struct PendingFolder {
  std::string location;
  IgnoresPtr outer;
  /// It is entered only for the files that git tracks.
  bool is_ignored = false;
};

}  // namespace

Listing walk(const FileSet& files, const std::string& folder, const Wanted& wanted) {
  Listing listing;
  std::set<std::string> links;
  for (std::vector<PendingFolder> pending{{folder, ignores_above(files, folder)}}; !pending.empty();) {
    const PendingFolder here = std::move(pending.back());
    pending.pop_back();
    const FileSet::Directory directory = files.directory(here.location);
    if (!directory.failure.empty()) {
      listing.failures.push_back({here.location, directory.failure});
      continue;
    }
    const bool has_own = std::ranges::count(directory.entries, ".gitignore", &FileSet::Entry::name) > 0;
    const IgnoresPtr ignores = has_own ? with_file(files, here.outer, here.location, ".gitignore") : here.outer;
    for (const auto& [name, kind] : directory.entries) {
      std::string path = join_path(here.location, name);
      const bool is_folder = kind == FileSet::Entry::Kind::Folder;
      if (is_folder && (among(foreign_folders, name) || is_dbt_folder(path))) continue;
      if (!wanted(path, is_folder)) continue;
      const bool ignored = here.is_ignored || is_ignored(ignores.get(), path, is_folder);
      if (ignored && !files.is_tracked(path, is_folder)) continue;
      if (is_folder) {
        pending.push_back({std::move(path), ignores, ignored});
      } else if (kind == FileSet::Entry::Kind::File) {
        listing.files.push_back(std::move(path));
      } else if (files.kind_of(path) == PathKind::File) {
        links.insert(std::move(path));
      }
    }
  }
  add_links(listing.files, links);
  std::ranges::sort(listing.files);
  std::ranges::sort(listing.failures, {}, &Listing::Failure::folder);
  return listing;
}

bool is_sql_file(std::string_view path) {
  std::string_view name = name_of(path);
  // macOS keeps a file's attributes in a binary twin of this name.
  if (name.starts_with("._")) return false;
  if (among(template_extensions, extension_of(name))) name.remove_suffix(extension_of(name).size());
  return among(sql_extensions, extension_of(name));
}

bool is_yaml_file(std::string_view path) {
  return (path.ends_with(".yml") || path.ends_with(".yaml")) && !name_of(path).starts_with("._");
}

bool is_dbt_output(std::string_view path) {
  while (!path.empty() && !is_dbt_folder(path)) path = parent_of(path);
  return !path.empty();
}

}  // namespace mergelint::project
