#pragma once

#include <vector>

#include "analysis/conditions.hpp"

namespace mergelint::analysis {

/// Conditions over the relation's own columns that are true of each of its rows: its filters and inner joins, the
/// fixed values in its select lists, and what a stream's metadata can be. None holds a guessed reference or anything
/// that may be volatile. One that was written keeps its span, and so do its values; its columns are renamed.
Conditions known_conditions(const plan::Statement& statement, const plan::Rel& rel);

/// The conditions that compare `subject`, and nothing around it, with fixed values.
std::vector<Bound> bounds_of(const Conditions& conditions, const plan::Expr& subject);

}  // namespace mergelint::analysis
