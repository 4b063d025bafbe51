#pragma once

#include <string_view>
#include <vector>

#include "catalog/declaration.hpp"
#include "project/dbt/files.hpp"

namespace mergelint::project::dbt {

/// What the tests and constraints on the tables of this name vouch for.
std::vector<catalog::Declaration> tested_facts(const Files& files, std::string_view name, Dialect dialect);

}  // namespace mergelint::project::dbt
