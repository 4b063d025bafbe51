#pragma once

#include <string>
#include <string_view>

#include "project/dbt/inputs.hpp"

/// The names that models and source tables have in derived SQL.
namespace mergelint::project::dbt {

std::string sql_name(std::string_view name, Dialect dialect);

/// What `ref(name, v=version)` writes; the version may be empty.
Answer referenced_table(const Files& files, std::string_view name, std::string_view version, Dialect dialect);
/// What `source(group, table)` writes.
Answer source_table(const Files& files, std::string_view group, std::string_view table, Dialect dialect);

std::string table_of(const Files& files, const Described& described, Dialect dialect);

}  // namespace mergelint::project::dbt
