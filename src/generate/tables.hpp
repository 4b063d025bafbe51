#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "catalog/catalog.hpp"
#include "dialect/dialect.hpp"

namespace mergelint::generate {

/// The target or the source. A view's columns are those of its query.
struct NamedTable {
  std::string sql;
  catalog::Table table;

  /// By a name as the user typed it: its quotes, and its case, may be left to be guessed.
  std::optional<size_t> find(std::string_view typed, Dialect dialect) const;
  /// The same, or a Refusal that lists the columns. `flag` is what named it.
  size_t require(std::string_view typed, std::string_view flag, Dialect dialect) const;
  /// The column that has another's name, or failing that, its name in another case.
  std::optional<size_t> find_like(const catalog::Column& other) const;
};

/// A dotted name as SQL. Throws InputError, naming the flag, if the text is not one.
std::string object_sql(std::string_view typed, std::string_view flag, Dialect dialect);
NamedTable find_table(const catalog::Catalog& catalog, std::string_view typed, std::string_view flag, Dialect dialect);

/// A column of which only the name that the user typed is known.
catalog::Column typed_column(std::string_view typed, Dialect dialect);
/// In quotes if it needs them, or if its DDL has them.
std::string column_sql(const catalog::Column& column, Dialect dialect);
/// Its default without the casts around it; null if it has none.
const ast::Expr* uncast_default(const catalog::Column& column);

}  // namespace mergelint::generate
