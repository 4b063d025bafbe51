#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "catalog/table.hpp"
#include "syntax/name.hpp"

namespace mergelint::catalog {

/// The names in force for one statement.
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
  /// It describes a database that is not at hand, so types that it lacks may be guessed.
  virtual bool is_partial() const { return false; }
};

/// The keys of a name's parts, outermost first. A part with a placeholder begins with `?`.
using Path = std::vector<std::string>;

Path path_of(const ast::QualifiedName& name);
/// For Table::id.
std::string id_of(const Path& path);
/// Whether they may name one table: the shorter is the end of the longer, and a placeholder part matches any part.
bool may_be_same(const Path& a, const Path& b);

/// The database and schema that USE has chosen.
struct SearchPath {
  std::string database;
  std::string schema;

  /// Adds the parts that the name leaves out, as far as they are known.
  Path complete(const ast::QualifiedName& name) const;
};

/// With its quotes.
std::string written_name(const ast::QualifiedName& name);

/// An open table of which nothing is known but its name.
Table undefined_table(const ast::QualifiedName& name, const Path& path);

}  // namespace mergelint::catalog
