#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "project/index/file.hpp"

namespace mergelint::project {

class FileSet;

/// How the files were at an earlier point.
struct OlderTree {
  /// Only those that differ, committed or not. Null for one that is new since.
  Overlay files;
  /// Of the files that were renamed: from the location now to the location then.
  std::map<std::string, std::string> former_locations;
  /// Submodules that are gone, and whose files so cannot be read.
  std::vector<std::string> lost_folders;
};

/// Adds what differs from where HEAD's history left the revision's, in the repository at `root` and in its submodules.
/// Files that git neither tracks nor ignores are new, under `untracked_in` if that names locations. Throws InputError.
void add_history(OlderTree& tree, const FileSet& files, const std::string& root, const std::string& revision,
                 const std::vector<std::string>& untracked_in = {});

/// Whether HEAD names a commit, as it does not before the first. False also where git is not installed.
bool has_commits(const std::string& root);

/// The paths in git's index, from `root`, sorted. None where git does not tell.
std::vector<std::string> tracked_paths(const std::string& root);

/// The root of the git repository around a file or folder; empty if there is none. For a submodule of the working
/// folder's repository, it is that repository's.
std::string repository_of(const std::string& location, const std::string& working_folder);

}  // namespace mergelint::project
