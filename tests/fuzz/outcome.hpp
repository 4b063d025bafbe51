#pragma once

#include "driver/outcome.hpp"
#include "fuzz/target.hpp"
#include "report/json.hpp"

namespace mergelint::fuzz {

/// The driver reports its own faults and goes on, where a fuzzer must stop.
inline void require_no_bug(const driver::Outcome& outcome) {
  const auto require_sound = [](std::string_view message) {
    require(message.find("a bug in mergelint") == std::string_view::npos, "no fault of our own is reported", message);
  };
  for (const std::string& failure : outcome.failures) require_sound(failure);
  for (const driver::FileOutcome& file : outcome.files) {
    for (const driver::ListedMerge& merge : file.merges) {
      require(merge.analysed || !merge.reason.empty(), "a skipped MERGE has a reason");
      require_sound(merge.reason);
    }
    for (const driver::PlacedFinding& finding : file.findings) require(finding.place.line > 0, "a finding has a place");
  }
  require(!report::render_json(outcome).empty(), "the outcome can be reported");
}

}  // namespace mergelint::fuzz
