#pragma once

#include <vector>

#include "catalog/declaration.hpp"
#include "project/dbt/files.hpp"

namespace mergelint::project::dbt {

/// What the tests and constraints on a table vouch for.
std::vector<catalog::Declaration> tested_facts(const Files& files, const Described& table, Dialect dialect);

/// The same for the table that derived SQL calls so.
std::vector<catalog::Declaration> tested_facts(const Files& files, const catalog::Path& path, Dialect dialect);

}  // namespace mergelint::project::dbt
