#pragma once

#include <optional>

#include "verify/compare/blind_spots.hpp"

namespace mergelint::verify {

/// Finds a part of the difference that lies outside the class on which the search is thorough. That class is built of
/// columns, constants, comparisons, logic, choices, exact sums and products, and any relational operator but recursion.
std::optional<Doubt> find_weak_spot(const Harness& harness, const Suspects& suspects);

}  // namespace mergelint::verify
