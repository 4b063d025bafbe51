#pragma once

#include <optional>

#include "driver/verify/alignment.hpp"

namespace mergelint::driver {

class BoundPair;

/// What the engine does beside the statements that were run, and may do otherwise for the two programs: triggers,
/// rules, foreign keys, identity columns, the session's settings and nested transactions. Also a table that only one
/// drops.
std::optional<verify::Doubt> unlike_side_effects(const BoundPair& pair);

}  // namespace mergelint::driver
