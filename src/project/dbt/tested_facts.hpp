#pragma once

#include <vector>

#include "catalog/declaration.hpp"
#include "project/dbt/files.hpp"

namespace mergelint::project::dbt {

/// The keys and NOT NULLs that a table's dbt tests and constraints declare.
std::vector<catalog::Declaration> tested_facts(const Files& files, const Described& table, Dialect dialect);

/// The same for the table that has this path in derived SQL.
std::vector<catalog::Declaration> tested_facts(const Files& files, const catalog::Path& path, Dialect dialect);

}  // namespace mergelint::project::dbt
