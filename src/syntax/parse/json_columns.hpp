#pragma once

#include "dialect/dialect.hpp"
#include "syntax/ast/ast.hpp"

namespace mergelint::syntax {

/// `name FOR ORDINALITY`, or `name type [FORMAT JSON] PATH '...'`.
struct JsonColumn {
  ast::Name name;
  bool is_ordinality = false;
  bool is_json = false;
  ast::TypeName type;
  std::string path;
};

/// Reads JSON_TABLE's option `COLUMNS (...)`. Empty for a list with anything else in it.
std::vector<JsonColumn> parse_json_columns(Span list, Dialect dialect);

}  // namespace mergelint::syntax
