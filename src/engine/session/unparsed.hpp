#pragma once

#include "engine/session/state.hpp"

namespace mergelint::engine {

/// Takes note of what a statement that is not executed means for later ones: a new current schema; a trigger, rule,
/// policy, partition or heir that is attached to a table, or dropped from it.
void note_side_effects(SessionState& state, Span statement);

}  // namespace mergelint::engine
