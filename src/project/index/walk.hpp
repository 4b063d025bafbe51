#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace mergelint::project {

class FileSet;

struct Listing {
  /// Sorted. A link to a file that is listed too is left out.
  std::vector<std::string> files;
  struct Failure {
    std::string folder;
    std::string cause;
  };
  std::vector<Failure> failures;
};

using Wanted = std::function<bool(const std::string& path, bool is_folder)>;

/// The wanted files under a folder. Leaves out what git ignores and does not track, links to folders, and what
/// package managers and dbt put there.
Listing walk(const FileSet& files, const std::string& folder, const Wanted& wanted);

/// By its extension, in any letter case.
bool is_sql_file(std::string_view path);
bool is_yaml_file(std::string_view path);

/// Whether the path is in a dbt project's `target/` or its installed packages.
bool is_dbt_output(std::string_view path);

}  // namespace mergelint::project
