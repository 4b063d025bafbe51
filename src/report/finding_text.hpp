#pragma once

#include <string>

#include "driver/outcome.hpp"
#include "report/terminal.hpp"

namespace mergelint::report {

/// The place, the cause, the rows, the way out.
std::string render_finding(const driver::PlacedFinding& finding, const Palette& palette);

/// What `fix` did about a finding, and what that rests on. `verb` is "fixed" or "would fix".
std::string render_fixed(const driver::PlacedFinding& finding, std::string_view verb, const Palette& palette);

/// "warning[multi-match]"
std::string render_tag(const lint::Finding& finding, const Palette& palette);

/// All but the first line and the excerpt, for places that show those themselves.
std::string render_details(const driver::PlacedFinding& finding);

}  // namespace mergelint::report
