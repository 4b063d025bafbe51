#pragma once

#include <string>
#include <vector>

namespace mergelint::project {

/// One read-only Snowflake query for the columns, clustering keys and sizes of the tables in `scope` (empty, DATABASE
/// or DATABASE.SCHEMA), with a clustering report on each `measured` table. Names are written as in SQL.
/// Throws InputError for one that is malformed.
std::string export_query(const std::string& scope, const std::vector<std::string>& measured);

}  // namespace mergelint::project
