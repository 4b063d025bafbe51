#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "dialect/dialect.hpp"

namespace mergelint::project {

/// "unknown rule 'multimatch'; did you mean 'multi-match'?" Where no name is near, a short list is given whole.
std::string unknown_name(std::string_view kind, std::string_view given, const std::vector<std::string_view>& names);

std::vector<std::string_view> dialect_names();
/// Throws InputError, with the nearest name.
Dialect require_dialect(std::string_view name);

}  // namespace mergelint::project
