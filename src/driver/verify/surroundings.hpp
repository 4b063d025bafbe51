#pragma once

#include <array>
#include <optional>

#include "catalog/table.hpp"
#include "driver/verify/alignment.hpp"
#include "project/document.hpp"

/// What two scripts may differ in besides the statements that are run. No case can show such a difference.
namespace mergelint::driver {

bool is_under_control_flow(const script::Script& script, size_t index);

/// Finds branches, loops or handlers that have other conditions, or enclose other statements, in the two scripts.
std::optional<verify::Doubt> unlike_control_flow(const script::Script& before, const script::Script& after,
                                                 const std::array<Roles, 2>& roles);

/// Finds other text that no statement holds, and that differs: a cursor's query, UNTIL, the arguments of dynamic SQL.
std::optional<verify::Doubt> unlike_code(std::array<const project::Document*, 2> documents,
                                         const std::array<Roles, 2>& roles);

/// Finds a way in which two definitions of one table, in one dialect, accept or store different rows.
std::optional<verify::Doubt> unlike_definitions(const catalog::Table& before, const catalog::Table& after,
                                                std::array<const project::Document*, 2> documents);

}  // namespace mergelint::driver
