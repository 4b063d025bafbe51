#pragma once

#include "engine/rows.hpp"

namespace mergelint::transpile {

/// The same rows in any order, allowing for the types that a translation changes: a boolean may be 1 or 0, JSON may be
/// its text, and numbers are compared to 9 places and 12 digits.
bool are_same_rows(const engine::Rows& a, const engine::Rows& b);

}  // namespace mergelint::transpile
