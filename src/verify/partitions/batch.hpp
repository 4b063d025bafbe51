#pragma once

#include <vector>

#include "verify/harness.hpp"

namespace mergelint::verify {

/// Batches for counting partitions: a few source rows for a MERGE, and the target rows that they match, as whole cases.
/// One has four or two rows, if such a batch gets through the source, and the last has a single row. `layout` lists
/// target columns. Rows of a batch take two values of the first, `step` days or units apart.
std::vector<Case> sample_batches(Harness& harness, const plan::Statement& statement, const std::vector<size_t>& layout,
                                 double step);

/// The target columns that an expression over both sides of the MERGE reads.
std::vector<size_t> target_columns(const plan::Merge& merge, const plan::Expr& expr);

}  // namespace mergelint::verify
