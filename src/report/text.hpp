#pragma once

#include <set>
#include <string>

#include "driver/outcome.hpp"
#include "report/terminal.hpp"

namespace mergelint::driver {
struct FixPlan;
}

namespace mergelint::report {

struct Detail {
  /// When one rule has many info findings, show the first in full and one line for the rest.
  bool fold = true;
  bool witness_sql = false;
};

/// The findings that `render_findings` counts but does not show.
std::set<const driver::PlacedFinding*> folded_findings(const driver::Outcome& outcome, Detail detail);

/// Each finding, then the MERGEs that were skipped and that no finding has named.
std::string render_findings(const driver::Outcome& outcome, Detail detail, const Palette& palette);

/// The dialects used and why; MERGEs found, analysed and skipped; findings by level.
std::string render_summary(const driver::Outcome& outcome, const Palette& palette);

/// Findings by rule, most first.
std::string render_statistics(const driver::Outcome& outcome, const Palette& palette);

/// Each fix and what it rests on, then the files that were held back.
std::string render_changes(const driver::FixPlan& plan, bool written, const Palette& palette);
/// One line.
std::string render_change_count(const driver::FixPlan& plan, bool written);

/// The declarations to add, for all the fixes that would be safe with one. Empty if there are none.
std::string render_awaited(const driver::Outcome& outcome);

}  // namespace mergelint::report
