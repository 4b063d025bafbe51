#pragma once

#include <span>
#include <vector>

#include "verify/inputs/input_space.hpp"

namespace mergelint::verify {

/// Values on which functions go wrong, the likeliest first. Many are made from the programs' constants, and up to
/// `most` texts at random. They may not fit the slot.
std::vector<Value> hard_samples(const Slot& slot, std::span<const Value> constants, Dialect dialect, size_t most);

/// NaN and the infinities, where the engine's type has them and the executor knows how they behave.
std::vector<Value> non_finite_samples(const Type& type, Dialect dialect);

}  // namespace mergelint::verify
