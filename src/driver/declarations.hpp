#pragma once

#include <vector>

#include "catalog/declaration.hpp"
#include "lint/finding.hpp"

namespace mergelint::script {
class Library;
}

namespace mergelint::driver {

/// Findings for the declarations that apply to no table: those that are ambiguous, and those that match none.
std::vector<lint::Finding> declaration_faults(const std::vector<catalog::Declaration>& declarations,
                                              const script::Library& library, Dialect dialect);

}  // namespace mergelint::driver
