#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/path.hpp"
#include "catalog/table.hpp"
#include "syntax/ast/name.hpp"

namespace mergelint::catalog {

/// What each table name means for one statement.
class Catalog {
 public:
  Catalog() = default;
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;
  virtual ~Catalog() = default;

  /// Never null: a name without DDL gives an open table that is not `defined`.
  virtual TablePtr find(const ast::QualifiedName& name) const = 0;
  /// Whether the enclosing procedure or block has a variable of this name.
  virtual bool has_variable(std::string_view key) const = 0;
  /// Inside a routine, any unknown name may be a variable that is declared out of sight.
  virtual bool in_routine() const { return false; }
  /// Whether it describes a database that is not at hand, so that missing types may be guessed.
  virtual bool is_partial() const { return false; }
};

/// Wraps a catalog so that each table passes through `change`, also those that views read.
using TableChange = std::function<TablePtr(TablePtr table, const ast::QualifiedName& name)>;
std::shared_ptr<const Catalog> with_changed_tables(std::shared_ptr<const Catalog> names, TableChange change);

/// The name as it is written, with its quotes.
std::string written_name(const ast::QualifiedName& name);

/// An open table of which nothing is known but its name.
Table undefined_table(const ast::QualifiedName& name, const Path& path);

}  // namespace mergelint::catalog
