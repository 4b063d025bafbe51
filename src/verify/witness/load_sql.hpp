#pragma once

#include <functional>
#include <string>

#include "plan/statement.hpp"

namespace mergelint::verify {

/// The statement as SQL that does what its plan says, with a semicolon and a line break. A load that inserts the rows
/// that it matches is no MERGE to an engine, and becomes a script. `text_of` gives the SQL for a part of the statement.
std::string load_sql(const plan::Statement& statement, const std::function<std::string(Span)>& text_of);

}  // namespace mergelint::verify
