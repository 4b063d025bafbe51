#pragma once

#include <array>
#include <optional>

#include "driver/verify/alignment.hpp"
#include "project/document.hpp"

/// The statements of two scripts that a comparison does not run, and what the database runs by itself.
namespace mergelint::driver {

class BoundPair;

/// Such a statement that only one script has, unless it cannot matter or defines what the other takes for granted.
std::optional<verify::Doubt> unshared_statement(std::array<const project::Document*, 2> documents,
                                                const std::array<Roles, 2>& roles);

/// A table that only one program leaves dropped.
std::optional<verify::Doubt> unshared_drop(const BoundPair& pair);

/// A trigger or a foreign key that the two programs may set off differently.
std::optional<verify::Doubt> unlike_side_effects(const BoundPair& pair);

}  // namespace mergelint::driver
