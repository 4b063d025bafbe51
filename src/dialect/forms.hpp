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

  /// It is for this engine, and reads just so many arguments.
  bool fits(Dialect dialect, size_t arguments) const;
};

/// Steps that several translations share. A function's own forms are in its row in value/functions.
std::span<const Form> call_forms();
/// Clauses and statements.
std::span<const Form> clause_forms();

/// The first that fits; null if the engine has none.
const Form* find_form(Dialect dialect, std::string_view meaning, size_t arguments);

}  // namespace mergelint
