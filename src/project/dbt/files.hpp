#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "project/dbt/yaml.hpp"
#include "project/memo.hpp"
#include "syntax/jinja/render.hpp"

namespace mergelint::project {
class Workspace;
}

namespace mergelint::project::dbt {

/// A model's settings by name.
using Settings = std::map<std::string, Value, std::less<>>;

/// A model, seed, snapshot or source table as a properties file describes it.
struct Described {
  Value entry;
  /// The source that it is a table of; else None.
  Value source = Value::none();
};

/// A dbt project's files, each read when it is first needed. Safe to share between threads.
class Files {
 public:
  Files(const Workspace& workspace, std::string root);

  const std::string& root() const { return root_; }
  std::string target_folder() const;

  bool is_model(const std::string& location) const;
  /// The file of the model with this name, in any letter case; null if there is none.
  const std::string* model_location(std::string_view name) const;
  /// From dbt_project.yml and then the properties files; the model's own config() comes on top.
  Settings settings(const std::string& location) const;

  /// What dbt_project.yml says under a key.
  const Value& project_section(std::string_view key) const { return under(project_, {key}); }
  const Value* variable(std::string_view name) const;
  /// One of the project's own, with or without the project's name before it.
  std::optional<syntax::jinja::Macro> macro(std::string_view name) const;
  /// The entries with this name or identifier. A properties file that is broken says nothing.
  std::vector<Described> described(std::string_view name) const;
  /// Every file besides a model's own that has a say in its settings.
  std::vector<std::string> shared_inputs() const;

 private:
  struct Layout {
    std::map<std::string, std::string, std::less<>> models;
    std::vector<std::string> properties;
    std::vector<std::string> macros;
  };
  struct PropertiesFile {
    std::shared_ptr<const SourceFile> file;
    std::string lower_text;
    Lazy<Value> content;
  };
  struct Macros {
    std::vector<std::shared_ptr<const SourceFile>> files;
    std::vector<std::unique_ptr<const syntax::jinja::Template>> templates;
    std::map<std::string_view, syntax::jinja::Macro, std::less<>> by_name;
  };

  std::vector<std::string> folders(std::string_view setting, const char* usual) const;
  std::shared_ptr<const SourceFile> read_or_null(const std::string& location) const;
  const Layout& layout() const;
  const std::vector<std::unique_ptr<PropertiesFile>>& properties() const;
  Macros read_macros() const;

  const Workspace& workspace_;
  std::string root_;
  std::shared_ptr<const SourceFile> project_file_;
  Value project_;
  std::string name_;
  std::vector<std::string> model_folders_;
  Lazy<Layout> layout_;
  Lazy<std::vector<std::unique_ptr<PropertiesFile>>> properties_;
  Lazy<Macros> macros_;
};

/// A model's name: its file's, without the extension.
std::string_view model_name(std::string_view location);

/// Adds a dict's entries, whose names may be written `+post-hook` for `post_hook`.
void add_settings(Settings& settings, const std::vector<Value>& names_and_values);

}  // namespace mergelint::project::dbt
