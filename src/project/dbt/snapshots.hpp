#pragma once

#include <string>

#include "project/dbt/context.hpp"
#include "syntax/outline/outline.hpp"

namespace mergelint::project::dbt {

/// The loads of the snapshots that a file defines, in SQL blocks or in YAML.
syntax::Outline derive_snapshots(Inputs& inputs, syntax::jinja::Answers& answers, const std::string& location,
                                 Span text);

}  // namespace mergelint::project::dbt
