#pragma once

#include <string>
#include <vector>

#include "dialect/dialect.hpp"

namespace mergelint::project {

/// One read-only query for the columns, keys, layouts and sizes of the tables in `scope` (empty, or a database or a
/// schema), with a clustering report on each `measured` table. Names are written as in SQL.
/// Throws InputError for one that is malformed, and for what the engine does not have.
std::string export_query(const std::string& scope, const std::vector<std::string>& measured,
                         Dialect dialect = default_dialect);

}  // namespace mergelint::project
