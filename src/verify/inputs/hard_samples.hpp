#pragma once

#include <span>
#include <vector>

#include "value/value.hpp"

namespace mergelint::verify {

/// Thousands of values on which functions of this kind of value go wrong, the likeliest first. `arguments` are the
/// constants that they are called with: separators, patterns, bounds.
std::vector<Value> hard_samples(TypeKind kind, std::span<const Value> arguments);

}  // namespace mergelint::verify
