#pragma once

#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// The name that the time zone database has for a zone of this engine; empty if it is not known to have one.
std::string_view region_name(Dialect dialect, std::string_view name);
/// Whether a session parameter, in lower case, sets the time zone.
bool is_time_zone_parameter(std::string_view name);
/// The statement that sets the session's zone, with {} for its quoted name; empty where there is none.
std::string_view set_time_zone_form(Dialect dialect);

}  // namespace mergelint
