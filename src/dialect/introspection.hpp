#pragma once

#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// How to ask an engine about its tables and their rows.
struct Introspection {
  /// Lists columns, keys and layouts under the headings that an export is read by; empty if there is no such query.
  /// `{prefix}` stands before the catalog's views, `{database}` is a string or NULL, `{schema_test}` follows a
  /// schema's name, and `{more}` is further columns.
  std::string_view catalog_query;
  /// What that query can be narrowed to, for messages.
  std::string_view scope = "DATABASE or DATABASE.SCHEMA";
  enum class Scope {
    Database,  ///< Each database has the views, and they list all its schemas.
    Schema,    ///< Each schema has them. A lone name is a schema's.
    Session,   ///< Only the current database's can be read. A lone name is a schema's.
  } views = Scope::Database;
  /// Takes a table's name and a bracketed column as strings, and gives a clustering report; empty if there is none.
  std::string_view clustering_function;
  /// A count that does not overflow.
  std::string_view count_function = "COUNT";
  /// A function of the user's can change tables, even from a SELECT.
  bool functions_may_write = false;
};

Introspection introspection(Dialect dialect);

}  // namespace mergelint
