#pragma once

#include <vector>

#include "dialect/execution.hpp"
#include "plan/statement.hpp"

/// When two source rows with one key matter to a MERGE.
namespace mergelint::analysis {

/// Whether two source rows that match one target row can fail the statement, or make its result nondeterministic.
bool duplicate_matches_matter(const plan::Merge& merge, DuplicateRule rule);

/// The guards of which a matched pair must pass one to collide with another. Empty if any pair can collide.
std::vector<plan::ExprPtr> matching_guards(const plan::Merge& merge, DuplicateRule rule);
/// The same for the rows that are inserted.
std::vector<plan::ExprPtr> inserting_guards(const plan::Merge& merge);

}  // namespace mergelint::analysis
