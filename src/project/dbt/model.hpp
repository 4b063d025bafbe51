#pragma once

#include <string>

#include "project/dbt/artifacts.hpp"
#include "syntax/outline.hpp"

namespace mergelint::project::dbt {

/// What dbt would run for a model: a view, or a table and the MERGE that keeps it up to date.
syntax::Outline derive_model(const Files& files, const Artifacts& artifacts, const std::string& location, Span text,
                             Dialect dialect);

}  // namespace mergelint::project::dbt
