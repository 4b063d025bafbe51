#pragma once

#include <string_view>

#include "dialect/dialect.hpp"

/// What is known of built-in functions beyond the table of those that are modelled, which is in value/functions.
namespace mergelint {

/// A function that is written without brackets: CURRENT_DATE, SYSDATE, CURRENT_USER. Not all are modelled.
bool is_niladic(Dialect dialect, std::string_view lower_name);
/// A built-in aggregate of any engine that has no model.
bool is_unmodelled_aggregate(std::string_view lower_name);
/// A built-in of PostgreSQL or DuckDB that has no model and may vary from call to call, but gives one value.
bool is_scalar_builtin(std::string_view lower_name);
/// A well-known built-in scalar function that has no model, but whose result depends on its arguments alone.
bool is_unmodelled_deterministic(std::string_view lower_name);

}  // namespace mergelint
