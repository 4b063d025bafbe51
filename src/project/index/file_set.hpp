#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "project/index/file.hpp"
#include "project/paths.hpp"

namespace mergelint::project {

/// The files that a workspace sees: the disk, under an overlay. A git revision is the overlay of what has changed
/// since, and an editor's is that of its unsaved buffers. The disk is read once, and is taken not to change. Locations
/// are absolute. Safe to share between threads.
class FileSet {
 public:
  FileSet();
  /// The same files with these changes. Unchanged files, and all that is cached for them, are shared.
  FileSet revised(Overlay changes) const;

  /// From a location to a path for messages.
  std::string shown(const std::string& location) const;
  const std::string& working_folder() const;

  /// Never null: one that is missing throws when it is read.
  FilePtr file(const std::string& location) const;
  bool is_overlaid(const std::string& location) const { return overlay_.contains(location); }
  /// Decoded; empty if the file is missing or cannot be read.
  std::string_view text_or_nothing(const std::string& location) const;

  PathKind kind_of(const std::string& location) const;
  bool is_folder(const std::string& location) const { return kind_of(location) == PathKind::Folder; }
  /// The location itself if it is a folder, and else the folder that it is in.
  std::string_view folder_at(const std::string& location) const;
  /// Whether it has a file of this name. `.git` may be a folder too.
  bool holds(std::string_view folder, std::string_view name) const;
  /// The nearest of `folder` and the folders above it that holds `name`; empty if none does.
  std::string_view nearest_holding(std::string_view folder, std::string_view name) const;

  struct Entry {
    std::string name;
    enum class Kind { File, Folder, Link } kind{};
  };
  struct Directory {
    std::vector<Entry> entries;
    /// Why it could not be listed; otherwise empty.
    std::string failure;
  };
  Directory directory(const std::string& folder) const;

  /// Whether git tracks the file, or any file under the folder.
  bool is_tracked(const std::string& location, bool is_folder) const;

 private:
  struct Disk;
  bool has_overlay_under(const std::string& folder) const;

  std::shared_ptr<const Disk> disk_;
  Overlay overlay_;
};

}  // namespace mergelint::project
