#pragma once

#include <functional>

#include "verify/model.hpp"

namespace mergelint::verify {

/// Loads a case if it is acceptable, perhaps setting its derived values, and says whether it shows what is sought.
using Shows = std::function<bool(Case&)>;

/// The same, until about half a second's work is done. From then on nothing shows, so the case stays as it is.
Shows rationed(Shows shows);

/// Takes rows away for as long as the case shows.
void thin_rows(const Space& space, Case& values, const Shows& shows);
/// Also makes its values as plain as they can be, and leaves in its JSON only the members that matter or are `kept`.
void shrink(Model& model, Case& values, const Shows& shows, const Slots& kept = {});

/// The case with the columns that matter: those in `always`, and those without whose values it would not show.
Example example_of(Model& model, const Case& values, const Shows& shows, const Slots& always);

}  // namespace mergelint::verify
