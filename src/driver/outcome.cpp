#include "driver/outcome.hpp"

#include <algorithm>
#include <set>

namespace mergelint::driver {

Totals totals_of(const Outcome& outcome) {
  Totals totals;
  std::set<std::string_view> unknown_layouts;
  for (const FileOutcome& file : outcome.files) {
    if (file.failure.empty() || !file.merges.empty()) ++totals.files;
    totals.ignored += file.ignored;
    for (const ListedMerge& merge : file.merges) {
      ++(merge.analysed ? totals.analysed : totals.skipped);
      if (merge.analysed && !merge.reason.empty()) ++totals.replaced;
      if (found_at(merge.position).form != LoadForm::Merge) ++totals.other_forms;
      if (!merge.unknown_layout.empty()) unknown_layouts.insert(merge.unknown_layout);
    }
    for (const PlacedFinding& finding : file.findings) {
      if (finding.severity == lint::Severity::Error) ++totals.errors;
      if (finding.severity == lint::Severity::Warning) ++totals.warnings;
      if (finding.severity == lint::Severity::Info) ++totals.infos;
      if (finding.has_safe_fix()) ++totals.safe_fixes;
    }
  }
  totals.unknown_layouts = unknown_layouts.size();
  return totals;
}

bool has_finding_from(const Outcome& outcome, lint::Severity level) {
  return std::ranges::any_of(outcome.files, [level](const FileOutcome& file) {
    return std::ranges::any_of(file.findings, [level](const PlacedFinding& each) { return each.severity >= level; });
  });
}

}  // namespace mergelint::driver
