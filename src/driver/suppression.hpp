#pragma once

#include <vector>

#include "driver/directives.hpp"
#include "driver/outcome.hpp"
#include "driver/selection.hpp"

namespace mergelint::driver {

/// Takes the findings that the comments hide out of the file. Returns an unused-ignore finding for each ignore that hid
/// nothing though its rule ran.
std::vector<lint::Finding> suppress(FileOutcome& file, const std::vector<Ignore>& ignores,
                                    const std::vector<ActiveRule>& rules);

}  // namespace mergelint::driver
