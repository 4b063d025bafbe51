#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "project/document.hpp"
#include "project/memo.hpp"
#include "project/options.hpp"
#include "project/walk.hpp"

namespace mergelint::project {

/// Text that stands in for files, by location.
using Overlay = std::map<std::string, std::shared_ptr<const SourceFile>>;

/// The paths of one run, and the projects around them. Each file belongs to the project nearest to it, so it is read in
/// the same way whichever paths lead to it. Documents, and all that points into them, live as long as the workspace.
/// Safe to share between threads.
class Workspace {
 public:
  /// The path `-` is standard input. Throws InputError for a bad configuration or schema path.
  Workspace(Options options, const std::vector<std::string>& paths, Overlay overlay = {});
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  /// The document at a path as the user wrote it, even if it is excluded.
  const Document& open(const std::string& path) const;

  struct Selection {
    /// Sorted by path.
    std::vector<const Document*> documents;
    /// Folders that could not be listed, each with its cause.
    std::vector<std::string> failures;
    /// Paths that were given, but that the configuration excludes.
    size_t excluded = 0;
  };
  /// The files that the paths name, or hold if they are folders.
  Selection select() const;

  /// The same paths, with other text for some files.
  std::unique_ptr<Workspace> revised(Overlay changes) const;
  /// The same paths, as --dialect would have them read.
  std::unique_ptr<Workspace> in_dialect(Dialect dialect) const;

  const Options& options() const { return options_; }
  /// The locations of the paths.
  const std::vector<std::string>& given() const { return given_; }
  /// From a path as the user wrote it to a location, and from a location to a path for messages.
  std::string locate(const std::string& path) const;
  std::string shown(const std::string& location) const;

  const Document& document_at(const std::string& location) const;
  /// The members of the project with this root.
  std::vector<const Document*> documents_in(const std::string& root) const;
  const Project& project_of(std::string_view folder) const;
  const Config& config_of(std::string_view folder) const;
  DialectChoice choose_dialect(const Document& document) const;

 private:
  void read_if_stream(const std::string& path);
  bool is_wanted(const std::string& location, bool is_folder) const;
  bool is_excluded(const std::string& location) const;
  Listing files_at(const std::string& location) const;
  const Listing& listing(const std::string& folder) const;
  const std::string& marked_root(std::string_view folder) const;
  const std::optional<DialectChoice>& dialect_of_tools(std::string_view folder) const;
  std::vector<const Document*> documents_at(std::vector<std::string> locations) const;

  Options options_;
  std::string working_folder_;
  std::vector<std::string> given_;
  Overlay overlay_;
  Memo<Config> configs_;
  Memo<const Config*> folder_configs_;
  Memo<std::string> marked_roots_;
  Memo<std::optional<DialectChoice>> tool_dialects_;
  Memo<Listing> listings_;
  Memo<std::unique_ptr<const Project>> projects_;
  Memo<const Project*> folder_projects_;
  Memo<std::unique_ptr<const Document>> documents_;
};

}  // namespace mergelint::project
