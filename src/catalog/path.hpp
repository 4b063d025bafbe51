#pragma once

#include <string>
#include <vector>

#include "dialect/dialect.hpp"
#include "syntax/ast/name.hpp"

namespace mergelint::catalog {

/// A table's name as normalised parts (ast::Name::key), outermost first. A part with a placeholder begins with `?`.
using Path = std::vector<std::string>;

Path path_of(const ast::QualifiedName& name);
/// For Table::id.
std::string id_of(const Path& path);
/// The name as SQL. Empty if a part is not known.
std::string path_sql(const Path& path, Dialect dialect);

/// A placeholder, or the gap in `db..t`.
bool is_unknown_part(const std::string& part);
/// Whether they may name one table: the shorter is the end of the longer, and an unknown part matches any part.
bool may_be_same(const Path& a, const Path& b);
/// Whether they surely do: they are equal, or differ only in spelling out the schema in which sessions start.
bool is_same(const Path& a, const Path& b, Dialect dialect);

/// Where a session looks for a name that is not written in full. The parts are keys.
struct SearchPath {
  std::string database;
  std::string schema;
  /// Looked in first, though nothing is created there; may be empty.
  std::string preferred_schema;
  /// Looked in next, in order.
  std::vector<std::string> further_schemas;

  /// Adds the parts that the name leaves out, as far as they are known.
  Path complete(const ast::QualifiedName& name) const;
  bool operator==(const SearchPath&) const = default;
};

}  // namespace mergelint::catalog
