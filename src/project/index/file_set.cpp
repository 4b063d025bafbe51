#include "project/index/file_set.hpp"

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>

#include "project/git/history.hpp"
#include "text/descriptor.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"

namespace mergelint::project {
namespace {

using Entry = FileSet::Entry;

unsigned char entry_type(const dirent& entry, const std::string& folder) {
  struct stat status{};
  if (entry.d_type != DT_UNKNOWN || ::lstat(join_path(folder, entry.d_name).c_str(), &status) != 0) return entry.d_type;
  return IFTODT(status.st_mode);
}

struct Closer {
  void operator()(DIR* stream) const { ::closedir(stream); }
};

FileSet::Directory read_directory(const std::string& folder) {
  const std::unique_ptr<DIR, Closer> stream(::opendir(folder.c_str()));
  if (!stream) return {.failure = last_system_error()};
  FileSet::Directory directory;
  while (const dirent* entry = ::readdir(stream.get())) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    const unsigned char type = entry_type(*entry, folder);
    directory.entries.push_back({std::string(name), type == DT_DIR   ? Entry::Kind::Folder
                                                    : type == DT_REG ? Entry::Kind::File
                                                                     : Entry::Kind::Link});
  }
  return directory;
}

}  // namespace

struct FileSet::Disk {
  std::string working_folder = project::working_folder();
  Memo<FilePtr> files;
  Memo<Directory> directories;
  /// Each file asks again for the same few names in the folders above it.
  Memo<PathKind> kinds;
  /// The sorted paths that git tracks, by repository root.
  Memo<std::vector<std::string>> tracked;
};

FileSet::FileSet() : disk_(std::make_shared<const Disk>()) {}

FileSet FileSet::revised(Overlay changes) const {
  FileSet other = *this;
  changes.merge(other.overlay_);
  other.overlay_ = std::move(changes);
  return other;
}

const std::string& FileSet::working_folder() const { return disk_->working_folder; }
std::string FileSet::shown(const std::string& location) const { return relative_path(location, working_folder()); }

FilePtr FileSet::file(const std::string& location) const {
  const auto found = overlay_.find(location);
  if (found == overlay_.end())
    return disk_->files.get(location, [&] { return std::make_shared<const File>(shown(location)); });
  if (found->second) return found->second;
  return std::make_shared<const File>(shown(location), [path = shown(location)]() -> std::shared_ptr<const SourceFile> {
    throw InputError(path + ": there is no such file");
  });
}

std::string_view FileSet::text_or_nothing(const std::string& location) const {
  try {
    return kind_of(location) == PathKind::File ? file(location)->source().text() : std::string_view();
  } catch (const InputError&) {
    return {};
  }
}

bool FileSet::has_overlay_under(const std::string& folder) const {
  for (auto at = overlay_.lower_bound(join_path(folder, "")); at != overlay_.end() && path_under(folder, at->first);
       ++at) {
    if (at->second) return true;
  }
  return false;
}

PathKind FileSet::kind_of(const std::string& location) const {
  const auto found = overlay_.find(location);
  if (found != overlay_.end() && found->second) return PathKind::File;
  const PathKind on_disk = found == overlay_.end()
                               ? disk_->kinds.get(location, [&] { return project::kind_of(location); })
                               : PathKind::Missing;
  return on_disk == PathKind::Missing && has_overlay_under(location) ? PathKind::Folder : on_disk;
}

std::string_view FileSet::folder_at(const std::string& location) const {
  return is_folder(location) ? location : parent_of(location);
}

bool FileSet::holds(std::string_view folder, std::string_view name) const {
  // dbt compiles a project's hooks into a folder that has the name of its dbt_project.yml.
  const PathKind kind = kind_of(join_path(folder, name));
  return kind != PathKind::Missing && (kind != PathKind::Folder || name == ".git");
}

std::string_view FileSet::nearest_holding(std::string_view folder, std::string_view name) const {
  while (!folder.empty() && !holds(folder, name)) folder = parent_of(folder);
  return folder;
}

FileSet::Directory FileSet::directory(const std::string& folder) const {
  Directory directory = disk_->directories.get(folder, [&] { return read_directory(folder); });
  std::map<std::string_view, std::optional<Entry::Kind>> changed;
  for (auto at = overlay_.lower_bound(join_path(folder, "")); at != overlay_.end(); ++at) {
    const std::optional<std::string_view> rest = path_under(folder, at->first);
    if (!rest) break;
    const std::string_view name = rest->substr(0, rest->find('/'));
    if (at->second) changed[name] = name == *rest ? Entry::Kind::File : Entry::Kind::Folder;
    if (!at->second && name == *rest) changed.try_emplace(name);
  }
  if (changed.empty()) return directory;
  std::erase_if(directory.entries, [&](const Entry& entry) { return changed.contains(entry.name); });
  for (const auto& [name, kind] : changed) {
    if (kind) directory.entries.push_back({std::string(name), *kind});
  }
  if (project::kind_of(folder) != PathKind::Folder) directory.failure.clear();
  return directory;
}

bool FileSet::is_tracked(const std::string& location, bool is_folder) const {
  // A file that comes from an older revision was tracked in it.
  if (is_folder ? has_overlay_under(location) : is_overlaid(location)) return true;
  const std::string root(project::nearest_holding(parent_of(location), ".git"));
  if (root.empty()) return false;
  const std::vector<std::string>& paths = disk_->tracked.get(root, [&] { return tracked_paths(root); });
  const std::string_view own = *path_under(root, location);
  if (std::ranges::binary_search(paths, own)) return true;
  const std::string prefix = join_path(own, "");
  const auto next = std::ranges::lower_bound(paths, prefix);
  return is_folder && next != paths.end() && next->starts_with(prefix);
}

}  // namespace mergelint::project
