#pragma once

#include <vector>

#include "dialect/execution.hpp"
#include "plan/statement.hpp"

/// What a MERGE makes of two source rows with one key.
namespace mergelint::analysis {

/// Whether two rows that match one target row can fail the statement, or leave its result open, in a MATCHED clause.
bool duplicate_matches_matter(const plan::Merge& merge, DuplicateRule rule);

/// Only the pairs that pass one of these can collide. Empty if every pair that satisfies ON can.
std::vector<plan::ExprPtr> matching_guards(const plan::Merge& merge, DuplicateRule rule);
/// The same for the rows that are inserted.
std::vector<plan::ExprPtr> inserting_guards(const plan::Merge& merge);

}  // namespace mergelint::analysis
