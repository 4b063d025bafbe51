#pragma once

#include "analysis/keys/solver.hpp"

namespace mergelint::analysis::keys {

/// What follows for two rows of a nested or literal member. The premises are about the member's columns. Where it has
/// several branches, more than their common constants follows only if both rows must come from the same one.
Outcome solve_member(Solver& solver, const Member& member, const Premises& premises);

}  // namespace mergelint::analysis::keys
