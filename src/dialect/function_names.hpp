#pragma once

#include <span>
#include <string_view>

#include "dialect/dialect_set.hpp"

namespace mergelint {

/// What some engines call one of the modelled functions.
struct FunctionSpelling {
  /// The name of the function in value/.
  std::string_view meaning;
  dialect_set::Set dialects = dialect_set::all;
  /// Separated by commas, the one to write first.
  std::string_view names = meaning;
  /// If not -1, the spelling has this meaning only with so many arguments.
  int argument_count = -1;

  bool fits(Dialect dialect, std::string_view lower_name, size_t arguments) const;
};

/// In the order in which to try them.
std::span<const FunctionSpelling> scalar_spellings();
std::span<const FunctionSpelling> aggregate_spellings();
/// Those of them that have this name, in any dialect.
std::span<const FunctionSpelling* const> aggregates_named(std::string_view lower_name);

/// A function that is written without brackets: CURRENT_DATE, SYSDATE, CURRENT_USER. Not all are modelled.
bool is_niladic(Dialect dialect, std::string_view lower_name);
/// A built-in aggregate of any engine, modelled or not.
bool is_aggregate_name(std::string_view lower_name);
/// A built-in of PostgreSQL or DuckDB that has no model and may vary from call to call, but gives one value.
bool is_scalar_builtin(std::string_view lower_name);
/// A well-known built-in scalar function that has no model, but whose result depends on its arguments alone.
bool is_unmodelled_deterministic(std::string_view lower_name);

}  // namespace mergelint
