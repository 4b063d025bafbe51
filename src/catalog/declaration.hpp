#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/path.hpp"
#include "catalog/table.hpp"
#include "dialect/dialect.hpp"
#include "syntax/ast/name.hpp"

namespace mergelint::catalog {

/// What the user says of a table that DDL cannot say.
struct Declaration {
  enum class Kind {
    Unique,     ///< No two rows share this key, and no part of it is NULL.
    Immutable,  ///< Never NULL, and a source row that matches a row carries the same value.
    Cluster,
    Determines,    ///< Rows that agree on the first `determinants` columns agree on the rest.
    NotNull,       ///< From a dbt test.
    UniqueOrNull,  ///< From a dbt test, which lets NULLs repeat.
  } kind{};
  ast::QualifiedName table;
  std::vector<ast::Name> columns;
  Span origin;
  /// The table's name, completed as the place of the declaration completes it.
  Path path;
  size_t determinants = 0;
};

/// Reads `unique staging(id, day)`; words after the closing bracket are a remark. Gives nullopt if the first word is
/// not unique, immutable, cluster or determines. Throws SqlError at `origin` if the rest is malformed.
std::optional<Declaration> parse_declaration(std::string_view text, Dialect dialect, Span origin,
                                             const SearchPath& search_path = {});

/// The comment that makes this declaration.
std::string declaration_comment(Declaration::Kind kind, std::string_view table,
                                const std::vector<std::string>& columns);

/// Adds the facts to the table, and any column that it does not list yet.
void apply(const Declaration& declaration, Table& table);

}  // namespace mergelint::catalog
