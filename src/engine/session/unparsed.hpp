#pragma once

#include "engine/session/state.hpp"

namespace mergelint::engine {

/// Notes what a statement that is not executed means for later ones: a new current schema, or a trigger, rule, policy,
/// partition or child table that is attached to a table or dropped from it.
void note_side_effects(SessionState& state, Span statement);

}  // namespace mergelint::engine
