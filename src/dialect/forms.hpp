#pragma once

#include <span>
#include <string_view>

#include "dialect/dialect_set.hpp"

namespace mergelint {

/// How some engines write one thing. `{0}` stands for the first argument; a final `{*}` for all of them.
struct Form {
  std::string_view meaning;
  dialect_set::Set dialects = 0;
  std::string_view text;
};

/// Functions and operators. A meaning is a function's name in value/, or a step that several translations share. Where
/// there is no row, an engine's own name for the function is written: see function_names.hpp.
std::span<const Form> call_forms();
/// Clauses and statements.
std::span<const Form> clause_forms();

/// The first that reads just so many arguments; null if the engine has none.
const Form* find_form(Dialect dialect, std::string_view meaning, size_t arguments);

}  // namespace mergelint
