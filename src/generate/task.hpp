#pragma once

#include <string>

#include "generate/load.hpp"

namespace mergelint::generate {

/// The statements that create the request's task around a MERGE, and start it. Throws Refusal or InputError.
std::string task_text(const Request& request, const Load& load, const std::string& merge);

}  // namespace mergelint::generate
