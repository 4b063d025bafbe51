#pragma once

#include "lint/rule.hpp"

namespace mergelint::lint {

/// Adds to a finding about scans the target's size, and what a probe found of its layout's columns. Makes any fix
/// unsafe that rests on an `immutable` which a probe has refuted.
void apply_table_measurements(const Context& context, Finding& finding);

}  // namespace mergelint::lint
