#pragma once

#include "engine/session/state.hpp"

namespace mergelint::engine {

/// Gives the value of a function that asks about the database, such as SYSTEM$STREAM_HAS_DATA, or of a hash whose
/// values are the engine's own. For anything else, throws SqlError as the executor would.
Value call_builtin(const SessionState& state, const plan::Expr& expr, Row arguments);

/// `name` is SQL text. Throws SqlError, at `place`, if there is no such stream.
bool stream_has_data(const SessionState& state, std::string_view name, Span place);

}  // namespace mergelint::engine
