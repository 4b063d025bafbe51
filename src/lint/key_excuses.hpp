#pragma once

#include <string>

#include "analysis/source_key.hpp"
#include "lint/rule.hpp"

namespace mergelint::lint {

/// Why evidence of duplicates is too weak for a warning, as a clause; else empty. Each reason is a shape that was
/// mostly harmless in real repositories.
std::string key_excuse(const Context& context, const analysis::KeyEvidence& evidence);

}  // namespace mergelint::lint
