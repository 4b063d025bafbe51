#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "generate/load.hpp"

namespace mergelint::generate {

/// The query that gives each of the load's fields under its name. Empty where the source does that as it is.
std::string source_query(const Load& load);

/// The names of the fields that the MERGE reads, each once.
std::vector<std::string> merged_names(const Load& load);

/// Whether a row is a delete, or is not one. `row` is its alias with the dot, or empty.
std::string is_delete(const Load::Deletes& deletes, std::string_view row);
std::string is_no_delete(const Load::Deletes& deletes, std::string_view row);

}  // namespace mergelint::generate
