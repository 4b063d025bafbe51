#pragma once

#include <functional>

#include "verify/harness.hpp"

namespace mergelint::verify {

/// Loads a case if it is acceptable, perhaps setting its derived values, and says whether it shows what is sought.
using CasePredicate = std::function<bool(Case&)>;

/// The same, until about half a second's work is done. From then on nothing shows, so the case stays as it is.
CasePredicate with_work_limit(CasePredicate reproduces);

/// Takes rows away for as long as the case shows.
void shrink_rows(const InputSpace& space, Case& values, const CasePredicate& reproduces);
/// Also makes its values as plain as they can be, and leaves in its JSON only the members that matter or are `kept`.
void shrink(Harness& harness, Case& values, const CasePredicate& reproduces, const Slots& kept = {});

/// The case with the columns that matter: those in `always`, and those without whose values it would not show.
Example example_of(Harness& harness, const Case& values, const CasePredicate& reproduces, const Slots& always);

}  // namespace mergelint::verify
