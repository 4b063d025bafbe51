#pragma once

#include <optional>

#include "verify/harness.hpp"

namespace mergelint::verify {

/// The plain case, with the values that filters and joins ask for by comparing a column with a constant. A search would
/// have to hit on them one after another. A table that two filters ask different things of gets a row for each. Nullopt
/// if nothing had to change. The result may break constraints.
std::optional<Case> passing_case(Harness& harness);

}  // namespace mergelint::verify
