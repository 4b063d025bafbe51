#pragma once

#include <string_view>

#include "generate/origins.hpp"

/// Sources whose rows say what happened to a row: streams, change feeds and tables with an operation column.
namespace mergelint::generate {

/// Sets the load's feed, and the deletes that come by it, if the source is one. Throws Refusal.
void find_feed(const Request& request, const NamedTable& source, Origins& origins, Load& load);

/// `test` is `=VALUE,VALUE`, or empty for a flag. Throws InputError.
Load::Deletes deletes_by(Field field, std::string_view test, Dialect dialect);

}  // namespace mergelint::generate
