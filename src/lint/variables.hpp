#pragma once

#include "lint/rule.hpp"

namespace mergelint::lint {

/// Whether the expression holds a placeholder, or a variable that may have been computed from the data: any but one
/// that the script sets from literals and the clock.
bool has_open_parameter(const Context& context, const plan::Expr& expr);

}  // namespace mergelint::lint
