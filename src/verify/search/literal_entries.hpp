#pragma once

#include <functional>

#include "verify/search/focus.hpp"

namespace mergelint::verify {

/// A VALUES list or a CASE on constants may have too many entries for random cases to reach each. For every entry that
/// `is_wanted`, this gives the input values that reach it. `is_wanted` is given the address of a row of a plan::Values,
/// of a plan::Rel that selects constants, or of an arm.
std::vector<Focus::Settings> entry_settings(const InputAnalysis& analysis,
                                            const std::function<bool(const void*)>& is_wanted);

}  // namespace mergelint::verify
