#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "project/document.hpp"
#include "project/index/file_set.hpp"
#include "project/index/walk.hpp"
#include "project/options.hpp"
#include "text/memo.hpp"

namespace mergelint::project {

/// The paths of one run, and the projects around them. Each file belongs to the project nearest to it, so it is read in
/// the same way whichever paths lead to it. Documents, and all that points into them, live as long as the workspace.
/// Safe to share between threads.
class Workspace {
 public:
  /// The path `-` is standard input. Throws InputError for a bad configuration or schema path.
  Workspace(Options options, const std::vector<std::string>& paths, FileSet files = {});
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  /// The document at a path as the user wrote it, even if it is excluded.
  const Document& open(const std::string& path) const;

  struct Selection {
    /// Sorted by path.
    std::vector<const Document*> documents;
    /// For the documents of which only some loads are wanted: the offsets of those loads' keywords.
    std::map<const Document*, std::set<uint32_t>> only_loads;
    /// Configurations and YAML files.
    std::vector<const Document*> settings;
    /// Folders that could not be listed, each with its cause.
    std::vector<std::string> failures;
    /// Paths that were given, but that the configuration excludes.
    size_t excluded = 0;
  };
  /// The files that the paths name, or hold if they are folders. A dbt project holds its models wherever they are.
  Selection select() const;

  /// The same paths, with other versions of some files. What does not depend on those is not worked out again.
  std::unique_ptr<Workspace> revised(Overlay changes) const;
  /// The same paths, as --dialect would have them read.
  std::unique_ptr<Workspace> in_dialect(Dialect dialect) const;

  const Options& options() const { return options_; }
  const FileSet& files() const { return files_; }
  /// The locations of the paths.
  const std::vector<std::string>& given() const { return given_; }
  /// From a path as the user wrote it to a location, and from a location to a path for messages.
  std::string locate(const std::string& path) const;
  std::string shown(const std::string& location) const { return files_.shown(location); }

  const Document& document_at(const std::string& location) const;
  /// The SQL files under these folders, sorted by location. An empty folder stands for the paths that were given.
  std::vector<const Document*> documents_in(const std::vector<std::string>& folders) const;
  /// Whether a file counts as SQL: by its extension or the configuration's `include`, or because a path names it.
  bool is_sql(const std::string& location) const { return is_wanted(location, false) || named_sql_.contains(location); }
  bool is_excluded(const std::string& location) const;

  /// What a walk finds under a folder: SQL in `files`.
  struct Contents : Listing {
    std::vector<std::string> settings;
  };
  const Contents& listing(const std::string& folder) const;

  const Project& project_of(std::string_view folder) const;
  /// The projects that a file may affect: all those of its repository. One that cannot be opened is left out.
  const std::vector<const Project*>& projects_around(const std::string& location) const;
  const Config& config_of(std::string_view folder) const;
  const std::optional<DialectChoice>& dialect_of_tools(std::string_view folder) const;
  /// The dialect of the files in a folder, unless a file states another or one is guessed.
  Dialect usual_dialect(std::string_view folder) const;
  DialectChoice choose_dialect(const Document& document) const;

 private:
  void read_if_stream(const std::string& path);
  bool is_wanted(const std::string& location, bool is_folder) const;
  Contents contents_at(const std::string& location) const;
  const std::string& marked_root(std::string_view folder) const;
  std::string root_of(std::string_view folder) const;
  std::vector<const Document*> documents_at(std::vector<std::string> locations) const;

  /// A dbt project's root, and one of its folders of models.
  using ModelFolders = std::vector<std::pair<std::string, std::string>>;
  const ModelFolders& model_folders_under(const std::string& folder) const;

  Options options_;
  FileSet files_;
  std::vector<std::string> given_;
  std::vector<std::string> given_folders_;
  std::set<std::string> named_sql_;
  Memo<Config> configs_;
  Memo<const Config*> folder_configs_;
  Memo<std::string> marked_roots_;
  Memo<std::optional<DialectChoice>> tool_dialects_;
  /// By the root of a dbt project.
  Memo<std::optional<Dialect>> model_dialects_;
  Memo<Contents> listings_;
  Memo<ModelFolders> model_folders_;
  Memo<std::unique_ptr<const Project>> projects_;
  Memo<const Project*> folder_projects_;
  Memo<std::vector<const Project*>> repository_projects_;
  Memo<std::unique_ptr<const Document>> documents_;
};

}  // namespace mergelint::project
