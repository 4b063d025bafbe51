#pragma once

#include <functional>

#include "verify/search/focus.hpp"

namespace mergelint::verify {

/// A list of literal rows, or a CASE on constants, is a table written out, and too long for chance to meet each of its
/// entries. For each entry that `is_wanted`, these are the values that the tables must hold to meet it.
/// `is_wanted` is given the address of a row of a plan::Values, of a plan::Rel that selects constants, or of an arm.
std::vector<Focus::Settings> entry_settings(const InputAnalysis& analysis,
                                            const std::function<bool(const void*)>& is_wanted);

}  // namespace mergelint::verify
