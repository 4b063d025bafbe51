#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "catalog/declaration.hpp"
#include "script/script.hpp"

namespace mergelint::catalog {
class Measurements;
}

namespace mergelint::script {

class NameIndex;

/// The rest of the project, as one script sees it. Results live as long as it does. Called from several threads. `word`
/// is the last part of an object's name, to be matched without regard to case. Returning too much is harmless.
class Library {
 public:
  Library();
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  virtual ~Library();

  /// What its scripts define and use, by name.
  const NameIndex& names() const { return *names_; }

  /// Scripts among the `--schema` paths that hold the word, in a fixed order.
  virtual std::vector<const Script*> schema_scripts(std::string_view /*word*/) const { return {}; }
  /// Those of the project that may define, change or declare something of that name. The file at hand may be one.
  virtual std::vector<const Script*> project_scripts(std::string_view /*word*/) const { return {}; }
  /// Those that may name it in any way.
  virtual std::vector<const Script*> scripts_using(std::string_view word) const { return project_scripts(word); }

  /// A table out of a catalog export. One that is not `defined` or is `open` only adds to what DDL says.
  struct Exported {
    catalog::Path path;
    catalog::TablePtr table;
  };
  virtual std::vector<Exported> exported_tables(std::string_view /*word*/) const { return {}; }
  /// The saved results of probes among the `--schema` paths.
  virtual const catalog::Measurements& measurements() const;

  /// The configuration's declarations.
  virtual std::vector<const catalog::Declaration*> declarations(std::string_view /*word*/) const { return {}; }
  /// What a build tool's tests vouch for, of the table with just this path.
  virtual std::vector<const catalog::Declaration*> tested_facts(const catalog::Path& /*path*/,
                                                                Dialect /*dialect*/) const {
    return {};
  }

 private:
  std::unique_ptr<const NameIndex> names_;
};

/// For a script that stands alone.
const Library& empty_library();

}  // namespace mergelint::script
