#pragma once

#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// Whether every table can be asked for this column, though no DDL lists it: ROWID, ctid, _PARTITIONTIME.
bool is_pseudo_column(Dialect dialect, std::string_view name);

/// Whether an engine may have given this name to a select item without an alias: "MD5(DEPTH)", `_col1`, `f0_`.
bool may_name_expression(std::string_view name);

}  // namespace mergelint
