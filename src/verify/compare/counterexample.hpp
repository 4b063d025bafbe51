#pragma once

#include <array>

#include "verify/compare/runner.hpp"
#include "verify/search/shrink.hpp"

namespace mergelint::verify {

/// Chooses the columns that explain why the programs end differently on a case. `focus` holds the slots that their
/// differing parts read.
Counterexample make_counterexample(Harness& harness, std::span<const Program> programs, const Case& values,
                                   const CasePredicate& reproduces, const std::vector<size_t>& observed,
                                   const Slots& focus, std::array<OutcomeSet, 2> ends);

}  // namespace mergelint::verify
