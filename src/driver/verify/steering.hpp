#pragma once

#include <optional>
#include <vector>

#include "script/script.hpp"
#include "verify/harness.hpp"

/// What decides which statements run: conditions and jumps, and the variables and row counts that they read.
namespace mergelint::driver {

class BoundPair;

/// Whether the statement may end the run, jump, or set variables from a cursor.
bool steers(const syntax::FoundStatement& found);

/// The headers of the branches and loops around a statement, and of the arms before those branches.
std::vector<Span> conditions_around(const script::Script& script, size_t index);

/// Finds a use of how many rows a compared statement wrote. Printing or returning the number is none.
std::optional<verify::Doubt> row_count_in_use(const BoundPair& pair);

/// Finds a variable that the programs may set differently, and that a condition, a jump, a table's name or the
/// routine's caller reads.
std::optional<verify::Doubt> steering_variable(const BoundPair& pair);

}  // namespace mergelint::driver
