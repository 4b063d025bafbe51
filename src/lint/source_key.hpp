#pragma once

#include "analysis/source_key.hpp"
#include "lint/rule.hpp"

namespace mergelint::lint {

/// Whether the source is unique on the key that ON compares, by the statement, the script's own rows and a probe's
/// result. Evidence that comes from a probe alone has no KeyEvidence.
const analysis::SourceKey& source_key(const Context& context);

}  // namespace mergelint::lint
