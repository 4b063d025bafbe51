#pragma once

#include <string>

#include "driver/verify/changed_merges.hpp"
#include "driver/verify/verification.hpp"
#include "report/terminal.hpp"

namespace mergelint::report {

/// The verdict; the rows and both results, or the reason; what was assumed; the partitions.
std::string render_verification(const driver::Verification& verification, const Palette& palette);
std::string render_verification_json(const driver::Verification& verification);

/// The rows of a counterexample, and what each side makes of them.
std::string render_counterexample(const verify::Counterexample& found, const std::array<std::string, 2>& labels,
                                  const Palette& palette);

std::string render_changed_merges(const driver::ChangedMerges& changed, const Palette& palette);
std::string render_changed_merges_json(const driver::ChangedMerges& changed);

/// The worst of the verdicts. A MERGE that was not compared counts as unknown.
verify::Verdict overall_verdict(const driver::ChangedMerges& changed);

}  // namespace mergelint::report
