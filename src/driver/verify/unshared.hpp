#pragma once

#include <array>
#include <optional>

#include "driver/verify/alignment.hpp"

/// The executor compares rows, and does not model whether objects exist or DDL fails. So the statements that it does
/// not compare must be the same in both scripts and in the same order, with a few exceptions.
namespace mergelint::driver {

class BoundPair;

/// The first statement that breaks that rule.
std::optional<verify::Doubt> unshared_statement(const BoundPair& pair, const std::array<Roles, 2>& roles);

}  // namespace mergelint::driver
