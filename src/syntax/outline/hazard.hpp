#pragma once

#include <string>
#include <vector>

#include "syntax/outline/outline.hpp"

namespace mergelint::syntax {

/// How a statement that is not replayed may undo what the DDL before it says.
enum class Hazard {
  None,
  Index,       ///< It drops or disables an index, which may be a key.
  Inherits,    ///< It gives a table a child, whose rows the table's keys do not cover.
  TableName,   ///< It may give a table's name to another.
  SchemaName,  ///< The same for a schema or a database.
  SelectInto,
  Masks,  ///< It gives a column a masking policy, under which different values may read alike.
};

Hazard hazard_of(const FoundStatement& found, Dialect dialect);
/// Each part of each name that the hazard may be about.
std::vector<std::string> endangered_names(const FoundStatement& found, Dialect dialect);

}  // namespace mergelint::syntax
