#pragma once

#include <string_view>

#include "analysis/source_key.hpp"
#include "lint/rule.hpp"

namespace mergelint::lint {

/// Whether the source is unique on the key that ON compares, by the statement and by the script's own rows. Computed
/// once for a context.
const analysis::SourceKey& source_key(const Context& context);

/// "proven", "declared", "evidence" or "unknown".
std::string_view verdict_name(analysis::KeyVerdict verdict);

}  // namespace mergelint::lint
