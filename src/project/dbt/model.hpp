#pragma once

#include <string>

#include "project/dbt/inputs.hpp"
#include "syntax/outline/outline.hpp"

namespace mergelint::project::dbt {

/// What dbt would run for a model: a view, or a table and the load that keeps it up to date. Where that depends on a
/// condition such as the target's name, the outline is of the first expansion that gives a load.
syntax::Outline derive_model(Inputs& inputs, const std::string& location, Span text);

}  // namespace mergelint::project::dbt
