#pragma once

#include "engine/session/state.hpp"
#include "syntax/ast/statement.hpp"

/// Variables, session parameters and the headers of tasks. Each throws SqlError.
namespace mergelint::engine {

void set_parameters(SessionState& state, const ast::Set& set);
void set_variable(SessionState& state, const std::string& name, const Value& value);
/// `values` has one for each of the statement's items.
void set_variables(SessionState& state, const ast::Set& set, Row values);

/// Applies the session parameters that a task's header sets.
void apply_task_parameters(SessionState& state, Span header);
/// Whether the header's WHEN condition holds; true if it has none.
bool is_task_due(const SessionState& state, Span header);

/// `value` is as SET has it, and empty for UNSET. Throws SqlError(Unsupported).
std::optional<TimeZone> time_zone_of_setting(std::string_view value, Dialect dialect);

}  // namespace mergelint::engine
