#pragma once

#include <optional>

#include "driver/verify/alignment.hpp"

namespace mergelint::driver {

class BoundPair;

/// Finds an effect that the executor does not run, and that may differ between the two programs: triggers, rules,
/// foreign keys, identity columns, session settings and nested transactions. Also a table that only one of them drops.
/// `write_alike` if both were proved to write the same rows and columns.
std::optional<verify::Doubt> unlike_side_effects(const BoundPair& pair, bool write_alike);

}  // namespace mergelint::driver
