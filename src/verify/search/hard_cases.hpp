#pragma once

#include <functional>
#include <span>

#include "verify/harness.hpp"

namespace mergelint::verify {

/// Varies the slots of some cases through their hard samples and the `leads`: one at a time, then several. It stops
/// once `visit` returns false. The cases may break constraints.
void for_each_hard_case(Harness& harness, std::span<const Case> bases, const Slots& slots, std::span<const Value> leads,
                        const std::function<bool(Case&)>& visit);

}  // namespace mergelint::verify
