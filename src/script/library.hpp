#pragma once

#include <string_view>
#include <vector>

#include "catalog/declaration.hpp"
#include "script/script.hpp"

namespace mergelint::script {

/// What lies outside the file at hand. All that it returns lives as long as it does. Called from several threads.
/// `word` is the last part of an object's name, to be matched without regard to case. Returning too much is harmless.
class Library {
 public:
  Library() = default;
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  virtual ~Library() = default;

  /// Scripts among the `--schema` paths that hold the word, in a fixed order.
  virtual std::vector<const Script*> schema_scripts(std::string_view word) const = 0;
  /// The same for the project. The file at hand may be among them.
  virtual std::vector<const Script*> project_scripts(std::string_view word) const = 0;

  /// A table out of a catalog export. One that is not `defined` or is `open` only adds to what DDL says.
  struct Exported {
    catalog::Path path;
    catalog::TablePtr table;
  };
  virtual std::vector<Exported> exported_tables(std::string_view word) const = 0;

  /// Declarations that are not comments of a script: the configuration's, and dbt tests.
  virtual std::vector<const catalog::Declaration*> declarations(std::string_view word) const = 0;
};

/// For a script that stands alone.
const Library& empty_library();

}  // namespace mergelint::script
