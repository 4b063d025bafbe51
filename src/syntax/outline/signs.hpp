#pragma once

#include <string_view>
#include <vector>

#include "syntax/outline/outline.hpp"

/// What the words of some SQL show, whether or not the grammar reads it.
namespace mergelint::syntax {

bool draws_from_sequence(Span sql, Dialect dialect);

/// Where it asks how many rows the last statement wrote; else nowhere. Printing or returning the number does not count.
Span row_count_in(const FoundStatement& found, Dialect dialect);
Span row_count_in_condition(Span header, Dialect dialect);

/// Whether the header is that of an ELSE or the like, which runs only if the arm before it does not.
bool is_later_arm(Span header, Dialect dialect);

/// The tokens in IDENTIFIER(...) and TABLE(...), which may be variables that hold a name.
std::vector<Span> indirect_names(Span sql, Dialect dialect);

/// The type in the last item of a DECLARE section, before the statement, that declares the variable; else nowhere.
Span section_type(const Outline& outline, const FoundStatement& statement, std::string_view variable);

}  // namespace mergelint::syntax
