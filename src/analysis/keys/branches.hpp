#pragma once

#include "analysis/keys/solver.hpp"

namespace mergelint::analysis::keys {

/// Solves for two rows of a nested block or a VALUES list, given premises about its columns. With several branches,
/// only their common constants follow, unless both rows must come from the same branch.
Outcome solve_member(Solver& solver, const Member& member, const Premises& premises);

}  // namespace mergelint::analysis::keys
