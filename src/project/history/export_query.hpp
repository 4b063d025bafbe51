#pragma once

#include <cstddef>
#include <string>

#include "dialect/dialect.hpp"

namespace mergelint::project::history {

/// The query that exports the MERGEs of the last `days`. `region` may be empty. Throws InputError for an engine whose
/// history is not read, and for a region that it cannot use.
std::string export_query(Dialect dialect, size_t days, const std::string& region);

}  // namespace mergelint::project::history
