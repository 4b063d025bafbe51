#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plan/statement.hpp"
#include "script/library.hpp"

namespace mergelint::script {

class Resolver;

/// How far to trust DDL that may not be the table's own. Declarations always hold.
enum class DdlTrust {
  All,
  Columns,  ///< For errors: an unversioned or inexact table may have other columns.
  Exact,    ///< For proofs: an inexact table has no keys, NOT NULLs or known contents.
  Certain,  ///< For safe fixes: nor has an unversioned one.
};

/// The catalog and the session settings as each statement of a script sees them. Catalogs and plans are valid while the
/// timeline, the script and the library live. For one thread.
class Timeline {
 public:
  Timeline(const Script& script, const Library& library);
  ~Timeline();
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;

  const Script& script() const { return script_; }
  const Library& library() const { return library_; }

  /// Looks in the enclosing body, then earlier in the file, then in the schema paths, then in the project.
  std::shared_ptr<const catalog::Catalog> catalog_before(size_t index, DdlTrust ddl_trust = DdlTrust::All) const;

  /// A load of any form gives a plan::Merge. Throws SqlError if the statement does not parse or is past a limit.
  plan::Statement bind(size_t index, DdlTrust ddl_trust = DdlTrust::All) const;

  /// A session parameter as the statement finds it, from ALTER SESSION or its task's header.
  struct Setting {
    /// Lower case, without quotes.
    std::string value;
    Span origin;
  };
  std::optional<Setting> setting(size_t index, std::string_view lower_name) const;

  /// Another UPDATE or MERGE, here or in the project, that gives this column of the table a new value; nowhere if none
  /// does. A MERGE that copies the source's column of the same name does not count.
  Span changed_elsewhere(size_t index, const ast::QualifiedName& table, const std::string& column_key) const;

  /// The later migration that replaces or drops the task or procedure around the statement; nowhere if none does.
  Span superseded_by(size_t index) const;

 private:
  const Script& script_;
  const Library& library_;
  std::unique_ptr<Resolver> resolver_;
  /// By name: the statements that set it, in order.
  mutable std::map<std::string, std::vector<std::pair<size_t, Setting>>> settings_;
};

}  // namespace mergelint::script
