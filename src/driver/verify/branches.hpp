#pragma once

#include <array>

#include "driver/verify/bound_pair.hpp"

namespace mergelint::driver {

/// Whether two templates are one text, but for expressions that hold no tag, stand beside none, and are replaced by the
/// same in another spelling. Then it does not matter which branches are taken.
bool is_same_in_every_branch(std::array<const project::Document*, 2> documents, const std::array<Roles, 2>& roles);

}  // namespace mergelint::driver
