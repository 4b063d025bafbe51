#pragma once

#include <vector>

#include "engine/database.hpp"
#include "engine/result.hpp"

namespace mergelint::verify {

/// What came of running a case.
struct Feedback {
  /// See Coverage::end_case.
  bool counts = false;
  /// Anything else that is worth having seen once, such as a clause that fired.
  std::vector<uint64_t> events;
  /// One for each clause or statement that changed a row.
  std::vector<uint64_t> acts;
  /// Where it failed, if it did.
  Span failure;
  /// How many statements have been added.
  size_t steps = 0;
  /// The tables as it left them.
  engine::Database after;

  /// Records a MERGE: the clauses that fired, and which of them acted on the same target row.
  void add(const engine::MergeTrace& trace);
  /// Adds any other change.
  void add(bool changed_rows);
};

}  // namespace mergelint::verify
