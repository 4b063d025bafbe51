#pragma once

#include <optional>

#include "verify/compare/blind_spots.hpp"

namespace mergelint::verify {

/// Finds where only one program meets a quirk of the engine. Plans do not show these, so it rules out a proof too.
std::optional<Doubt> unshared_quirk(const Program& before, const Program& after);

}  // namespace mergelint::verify
