#pragma once

#include <functional>

#include "verify/harness.hpp"

namespace mergelint::verify {

/// Loads a case if it is valid, perhaps filling in computed values, and says whether it reproduces what is sought.
using CasePredicate = std::function<bool(Case&)>;

/// The same predicate, but false once about half a second's work is done, which ends the shrinking.
CasePredicate with_work_limit(CasePredicate reproduces);

/// Removes rows for as long as the case still reproduces.
void shrink_rows(const InputSpace& space, Case& values, const CasePredicate& reproduces);
/// Also makes its values as plain as they can be, and leaves in its JSON only the members that matter or are `kept`.
void shrink(Harness& harness, Case& values, const CasePredicate& reproduces, const Slots& kept = {});

/// The input's table, in which a column whose type was unknown has the one that its values were given.
catalog::TablePtr with_settled_types(const InputSpace& space, const Input& input);

/// The case as an Example that shows the columns in `always`, and those whose values it needs to reproduce.
Example example_of(Harness& harness, const Case& values, const CasePredicate& reproduces, const Slots& always);

}  // namespace mergelint::verify
