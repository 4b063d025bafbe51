#pragma once

#include <array>
#include <optional>

#include "driver/verify/alignment.hpp"

/// The executor compares rows. Whether a table or a view exists, and whether DDL fails, it does not model: so both
/// scripts must have the same other statements, in the same order, but for a short list of exceptions.
namespace mergelint::driver {

class BoundPair;

/// The first that breaks that rule.
std::optional<verify::Doubt> unshared_statement(const BoundPair& pair, const std::array<Roles, 2>& roles);

}  // namespace mergelint::driver
