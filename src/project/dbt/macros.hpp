#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "project/index/file.hpp"
#include "syntax/jinja/render.hpp"

namespace mergelint::project::dbt {

/// The macros and materializations of a project or a package.
class Macros {
 public:
  /// If a file cannot be read, calls of its macros stay placeholders.
  explicit Macros(std::vector<FilePtr> files);

  struct Definition {
    syntax::jinja::Macro macro;
    FilePtr file;
  };
  /// Null if there is none. A materialization goes by `materialization NAME`.
  const Definition* find(std::string_view name) const;

  const std::vector<FilePtr>& files() const { return files_; }
  /// The names by which templates call what a file defines: `x` too, for the `default__x` that it dispatches to.
  static std::vector<std::string> names_in(const File& file);

 private:
  std::vector<FilePtr> files_;
  std::map<std::string, Definition, std::less<>> by_name_;
};

/// Whether the package is known never to call config(), or is one of dbt's own objects.
bool never_configures(std::string_view package);

}  // namespace mergelint::project::dbt
