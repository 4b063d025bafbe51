#pragma once

#include <string>
#include <vector>

#include "value/function.hpp"

namespace mergelint::verify {

/// The format of the dates that a function reads from its argument at `index`, found by calling it. Empty for ISO, and
/// where none is found.
std::string accepted_format(const Function& function, std::vector<Value> arguments, size_t index, Dialect dialect);

/// A scalar as text; a date or timestamp in such a format.
Value formatted(const Value& value, const std::string& format);

}  // namespace mergelint::verify
