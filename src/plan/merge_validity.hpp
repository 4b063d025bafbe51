#pragma once

#include <string>
#include <vector>

#include "dialect/merge_syntax.hpp"
#include "plan/statement.hpp"

namespace mergelint::plan {

/// Something in the way a MERGE is written that its engine rejects.
struct MergeFault {
  MergeForm form{};
  std::string message;
  /// Its first use.
  Span span;
  /// Edits that fix every use without changing the meaning; empty where there are none.
  std::vector<Replacement> repair;
};

/// One fault for each rejected form; none for a statement that is not a MERGE. Mistakes in names and counts are the
/// binder's Problems.
std::vector<MergeFault> merge_faults(const Statement& statement);

/// The same for the forms that only some releases of the engine are known to reject.
std::vector<MergeFault> release_faults(const Statement& statement);

}  // namespace mergelint::plan
