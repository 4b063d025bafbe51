#include "project/index/walk.hpp"

#include <algorithm>
#include <memory>
#include <set>

#include "project/index/file_set.hpp"
#include "project/paths.hpp"
#include "project/patterns.hpp"
#include "text/ascii.hpp"
#include "text/split.hpp"

namespace mergelint::project {
namespace {

constexpr std::string_view sql_extensions[] = {".sql", ".sqlx", ".ddl", ".dml", ".pkb",   ".pks",
                                               ".pls", ".plb",  ".prc", ".hql", ".pgsql", ".tsql"};
constexpr std::string_view template_extensions[] = {".j2", ".jinja", ".jinja2", ".tpl", ".tmpl", ".template"};
constexpr std::string_view foreign_folders[] = {".git", ".hg", ".svn", "node_modules", "site-packages", ".terraform"};
constexpr std::string_view dbt_folders[] = {"target", "dbt_packages", "dbt_modules", "dbt_internal_packages"};

template <class Names>
bool among(const Names& names, std::string_view name) {
  return std::ranges::any_of(names, [&](std::string_view each) { return equals_ignoring_case(each, name); });
}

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

class Walker {
 public:
  Walker(const FileSet& files, const Wanted& wanted) : files_(files), wanted_(wanted) {}

  Listing run(const std::string& top) {
    pending_.push_back({top, ignores_above(files_, top)});
    while (!pending_.empty()) {
      const Folder folder = std::move(pending_.back());
      pending_.pop_back();
      list(folder);
    }
    add_links();
    std::ranges::sort(listing_.files);
    std::ranges::sort(listing_.failures, {}, &Listing::Failure::folder);
    return std::move(listing_);
  }

 private:
  using Entry = FileSet::Entry;

  struct Folder {
    std::string location;
    IgnoresPtr outer;
    /// It is entered only for the files that git tracks.
    bool is_ignored = false;
  };

  void list(const Folder& folder) {
    const FileSet::Directory directory = files_.directory(folder.location);
    if (!directory.failure.empty()) return listing_.failures.push_back({folder.location, directory.failure});
    const bool has_own = std::ranges::count(directory.entries, ".gitignore", &Entry::name) > 0;
    const IgnoresPtr ignores = has_own ? with_file(files_, folder.outer, folder.location, ".gitignore") : folder.outer;
    for (const Entry& entry : directory.entries) {
      std::string path = join_path(folder.location, entry.name);
      const bool is_folder = entry.kind == Entry::Kind::Folder;
      if (is_folder && (among(foreign_folders, entry.name) || is_dbt_folder(path))) continue;
      if (!wanted_(path, is_folder)) continue;
      const bool ignored = folder.is_ignored || is_ignored(ignores.get(), path, is_folder);
      if (ignored && !files_.is_tracked(path, is_folder)) continue;
      if (is_folder) {
        pending_.push_back({std::move(path), ignores, ignored});
      } else if (entry.kind == Entry::Kind::File) {
        listing_.files.push_back(std::move(path));
      } else if (files_.kind_of(path) == PathKind::File) {
        links_.insert(std::move(path));
      }
    }
  }

  void add_links() {
    if (links_.empty()) return;
    std::set<std::string> seen;
    for (const std::string& file : listing_.files) seen.insert(real_path(file));
    for (const std::string& link : links_) {
      if (seen.insert(real_path(link)).second) listing_.files.push_back(link);
    }
  }

  const FileSet& files_;
  const Wanted& wanted_;
  std::vector<Folder> pending_;
  std::set<std::string> links_;
  Listing listing_;
};

}  // namespace

Listing walk(const FileSet& files, const std::string& folder, const Wanted& wanted) {
  return Walker(files, wanted).run(folder);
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
