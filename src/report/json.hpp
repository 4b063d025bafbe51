#pragma once

#include <string>

#include "driver/outcome.hpp"

namespace mergelint::driver {
struct FixPlan;
}

namespace mergelint::report {

std::string render_json(const driver::Outcome& outcome);
/// `outcome` is the plan's own, from before or after its changes. `patch` is given for --diff.
std::string render_json(const driver::Outcome& outcome, const driver::FixPlan& plan,
                        const std::optional<std::string>& patch);

}  // namespace mergelint::report
