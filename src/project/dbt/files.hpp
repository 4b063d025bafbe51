#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "project/dbt/macros.hpp"
#include "project/dbt/properties.hpp"
#include "project/index/file_set.hpp"
#include "text/memo.hpp"

namespace mergelint::project::dbt {

/// A model's settings by name.
using Settings = std::map<std::string, Value, std::less<>>;

/// A dbt project's files, each read when it is first needed. Safe to share between threads.
class Files {
 public:
  /// Throws InputError if dbt_project.yml cannot be read.
  Files(const FileSet& set, std::string root);

  const FileSet& set() const { return set_; }
  const std::string& root() const { return root_; }
  const FilePtr& project_file() const { return project_file_; }
  /// A key at the top of dbt_project.yml.
  const Value& setting(std::string_view name) const { return under(project_, {name}); }
  const Value* variable(std::string_view name) const;
  std::string target_folder() const;
  /// See named_adapter().
  std::string_view adapter_type() const;

  const std::vector<std::string>& model_folders() const { return model_folders_; }
  /// Whether dbt builds a table from the file: a model in SQL or Python, or snapshots in SQL or YAML.
  bool is_model(const std::string& location) const;
  /// Whether it is a SQL file among the snapshots.
  bool is_snapshot(const std::string& location) const;
  /// The files that define snapshots.
  const std::vector<std::string>& snapshots() const { return layout().snapshots; }
  /// The locations of the models, in the order of their names, and then of those files.
  std::vector<std::string> models_and_snapshots() const;
  /// The locations of the models of this name, in any letter case. There are several where all but one are disabled.
  std::vector<std::string> models_named(std::string_view name) const;
  bool has_model(std::string_view name) const;

  /// Whether a file at this location would be a properties file (schema.yml), whether or not it exists.
  bool is_properties(const std::string& location) const;
  bool is_macros(const std::string& location) const;
  const Properties& properties() const;
  /// The entries of the model whose file has this name.
  Properties::Found model_entries(std::string_view name) const;
  Properties::Found snapshot_entries(std::string_view name) const;
  /// The name of the file of a model, or of its version.
  std::string file_name_of(const Described& model) const;
  /// From dbt_project.yml and then the entries; the model's own config() comes on top.
  Settings settings(const std::string& location, const std::vector<Described>& entries) const;
  /// The same for a snapshot in the file at `location`.
  Settings snapshot_settings(const std::string& location, const std::string& name) const;

  /// One of the project's own, or of a package that is installed or local; null if there is none.
  const Macros::Definition* macro(std::string_view name) const;
  /// The macros by package name, the project's own first.
  const std::vector<std::pair<std::string, Macros>>& macros() const;

  /// The locations of all files, besides a model's own, that can affect its settings.
  std::vector<std::string> shared_inputs() const;

 private:
  struct Layout {
    /// By name in lower case.
    std::map<std::string, std::vector<std::string>> models;
    std::vector<std::string> snapshots;
    std::vector<std::string> properties;
  };
  struct Package {
    std::string name;
    std::vector<std::string> macro_folders;
  };

  const Layout& layout() const;
  const std::vector<Package>& packages() const;

  const FileSet& set_;
  std::string root_;
  FilePtr project_file_;
  const Value& project_;
  std::string name_;
  std::vector<std::string> model_folders_;
  std::vector<std::string> snapshot_folders_;
  std::vector<std::string> properties_folders_;
  Lazy<std::string> adapter_type_;
  Lazy<Layout> layout_;
  Lazy<std::vector<Package>> packages_;
  Lazy<Properties> properties_;
  Lazy<std::vector<std::pair<std::string, Macros>>> macros_;
};

/// Where the project at `root` keeps its models. The usual place if dbt_project.yml is broken.
std::vector<std::string> model_folders(const FileSet& files, const std::string& root);

/// Whether a properties file defines snapshots, as opposed to describing those that SQL files define.
bool defines_snapshots(const File& file);

/// The text that code in Jinja or Python gives an argument, as in `name='text'`; empty if it gives none.
std::string quoted_argument(std::string_view code, std::string_view name);

/// A model's name: its file's, without the extension.
std::string_view model_name(std::string_view location);

/// Adds a dict's entries, whose names may be written `+post-hook` for `post_hook`. Hooks add to those already set.
void add_settings(Settings& settings, const std::vector<Value>& names_and_values);

}  // namespace mergelint::project::dbt
