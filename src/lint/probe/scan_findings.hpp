#pragma once

#include <optional>
#include <string>
#include <vector>
#include "lint/rule.hpp"

namespace mergelint::lint {

/// Adds to a finding about scans the target's size, and what a probe found of its layout's columns.
void apply_table_measurements(const Context& context, Finding& finding);

/// That a probe saw a column of the target change, which is declared immutable or whose key is among `assumed`. Any
/// load's result counts, and a stale one too: the claim is about the table, and `fix` itself changes the load.
std::optional<Finding::Note> refuted_immutable(const Context& context, const std::vector<std::string>& assumed);

}  // namespace mergelint::lint
