#pragma once

#include <vector>

#include "catalog/declaration.hpp"
#include "lint/finding.hpp"

namespace mergelint::script {
class Library;
}

namespace mergelint::driver {

/// Findings for the declarations that hold of no table: those that are refused, and those that fit none.
std::vector<lint::Finding> declaration_faults(const std::vector<catalog::Declaration>& declarations,
                                              const script::Library& library, Dialect dialect);

}  // namespace mergelint::driver
