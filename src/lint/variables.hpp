#pragma once

#include "lint/rule.hpp"

namespace mergelint::lint {

/// Whether the expression holds a placeholder, or a variable that may have been computed from the data: any but one
/// that the script sets from literals and the clock.
bool has_open_parameter(const Context& context, const plan::Expr& expr);

/// A template's placeholder that stands among the MERGE's values outside quotes; nowhere if there is none.
Span unquoted_placeholder(const Context& context);

}  // namespace mergelint::lint
