#pragma once

#include <optional>

#include "driver/verify/bound_pair.hpp"

namespace mergelint::driver {

/// The time zone that the scripts set, if any. Throws SqlError(Unsupported) unless every statement runs in that one.
std::optional<TimeZone> session_zone(const BoundPair& pair);

}  // namespace mergelint::driver
