#pragma once

#include <string>
#include <vector>

#include "dialect/dialect.hpp"
#include "text/span.hpp"

namespace mergelint::project::dbt {

/// The names that a query's own text gives its columns, as written. Empty unless it names them all.
std::vector<std::string> spelled_columns(Span query, Dialect dialect);

}  // namespace mergelint::project::dbt
